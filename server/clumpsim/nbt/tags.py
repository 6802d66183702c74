"""An NBT value with its type, and its place in the text that it was read from."""

from dataclasses import dataclass, field
from typing import Any

from clumpsim.core.errors import InputError

NESTING_MAX = 128
INTEGER_BITS = {"byte": 8, "short": 16, "int": 32, "long": 64}
NUMBER_TYPES = (*INTEGER_BITS, "float", "double")


class TextError(InputError):
    """A fault at a known offset of the text being read."""

    def __init__(self, cause: str, offset: int) -> None:
        super().__init__(cause, offset)
        self.cause, self.offset = cause, offset

    def __str__(self) -> str:
        return self.cause


@dataclass(slots=True)
class Tag:
    """A value. A compound holds a dict of tags; a list or an array, a list of them."""

    type: str  # a number type, string, list, compound, byte_array, int_array or long_array
    value: Any
    offset: int = field(default=0, compare=False)
    key_offset: int = field(default=0, compare=False)

    @property
    def is_number(self) -> bool:
        return self.type in NUMBER_TYPES

    def plain(self) -> Any:
        """The value as JSON would hold it."""
        if isinstance(self.value, dict):
            return {key: tag.plain() for key, tag in self.value.items()}
        if isinstance(self.value, list):
            return [tag.plain() for tag in self.value]
        return self.value
