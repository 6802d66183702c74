"""Objects whose fields both Python and kernels read and write."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, TypeVar, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Record = Any  # one row of an array of records; kernels read its fields as attributes
Method = TypeVar("Method", bound=Callable[..., Any])

OWNER_WORD = 0  # holds the address of the Python object, for callbacks


def record(**fields: Any) -> np.dtype[Any]:
    """The type of an array's rows."""
    return np.dtype(list(fields.items()), align=True)


def callback(method: Method) -> Method:
    """Lets kernels call this method of a `Shared` class, in Python.

    It takes whole numbers and returns one, a truth value or nothing. It may replace arrays, so
    a kernel must not keep a row or an array in a variable across the call.
    """
    method.is_callback = True  # type: ignore[attr-defined]
    return method


@dataclass
class Field:
    name: str
    hint: Any
    word: int  # where it starts in the object's memory

    def __post_init__(self) -> None:
        self.words = 1


class _Number(Field):
    def __get__(self, owner: "Shared", _: type) -> Any:
        return owner._floats[self.word] if self.hint is float else owner._words[self.word]

    def __set__(self, owner: "Shared", value: Any) -> None:
        (owner._floats if self.hint is float else owner._words)[self.word] = value


class _Flag(Field):
    def __get__(self, owner: "Shared", _: type) -> bool:
        return owner._words[self.word] != 0

    def __set__(self, owner: "Shared", value: bool) -> None:
        owner._words[self.word] = bool(value)


# The next two define no __get__, so Python reads them straight from the object's dictionary.
class _Reference(Field):
    def __set__(self, owner: "Shared", value: "Shared") -> None:
        if not isinstance(value, self.hint):
            raise TypeError(f"{self.name} must be a {self.hint.__name__}")
        owner.__dict__[self.name] = value
        owner._words[self.word] = value._address


class _ArrayField(Field):
    """In memory: the address of the data, and then the shape."""

    def __post_init__(self) -> None:
        self.dtype, self.dimensions = array_layout(self.hint)
        self.words = 1 + self.dimensions

    def __set__(self, owner: "Shared", value: Array) -> None:
        if (value.dtype, value.ndim) != (self.dtype, self.dimensions) or not value.flags.contiguous:
            raise TypeError(f"{self.name} must be a dense array of {self.dtype}")
        owner.__dict__[self.name] = value
        for word, number in enumerate((value.ctypes.data, *value.shape), self.word):
            owner._words[word] = number


def array_layout(hint: Any) -> tuple[np.dtype[Any], int]:
    """The type and the dimensions in `Annotated[Array, dtype]` or `Annotated[Array, dtype, 2]`."""
    _, dtype, *dimensions = get_args(hint)
    return np.dtype(dtype), dimensions[0] if dimensions else 1


class Shared:
    """A kernel gets such an object as one pointer, however many arrays it holds.

    Its shared fields are those annotated in the class body as `int`, `float`, `bool`,
    `Annotated[Array, dtype]` or another `Shared` class. Numbers start at 0. All other attributes
    are Python's alone. With `settings=True`, no kernel that is `fixed` changes its numbers.
    """

    _fields: ClassVar[dict[str, Field]] = {}
    _size: ClassVar[int] = 1
    _settings: ClassVar[bool] = False
    _words: "memoryview[int]"
    _floats: "memoryview[float]"
    _address: int

    def __init_subclass__(cls, settings: bool = False) -> None:
        super().__init_subclass__()
        cls._fields, cls._settings = dict(cls._fields), settings
        for name, hint in inspect.get_annotations(cls).items():
            if field_type := _field_type(hint):
                cls._fields[name] = field = field_type(name, hint, cls._size)
                cls._size += field.words
                setattr(cls, name, field)

    def __new__(cls, *arguments: Any, **keywords: Any) -> Any:
        self = super().__new__(cls)
        memory = np.zeros(8 * cls._size, np.uint8)
        self._words, self._floats = memory.data.cast("q"), memory.data.cast("d")
        self._address = memory.ctypes.data
        self._words[OWNER_WORD] = id(self)
        return self

    @property
    def address(self) -> int:
        """What `call_kernel_at` can pass in place of this object."""
        return self._address

    def __reduce__(self) -> Any:
        raise TypeError(f"a {type(self).__name__} holds addresses; copy a world by its snapshot")


def _field_type(hint: Any) -> type[Field] | None:
    if hint in (int, float):
        return _Number
    if hint is bool:
        return _Flag
    if get_origin(hint) is Annotated:
        return _ArrayField
    return _Reference if isinstance(hint, type) and issubclass(hint, Shared) else None
