"""The arrays of kernels. An index is never negative, which saves three instructions on each."""

import operator
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model
from numba.np.arrayobj import load_item, store_item

from clumpsim.jit import debug


class ArrayType(types.Array):  # type: ignore[misc]
    def __init__(self, element: Any, dimensions: int) -> None:
        super().__init__(element, dimensions, "C", name=f"dense({element}, {dimensions}d)")

    @property
    def key(self) -> Any:
        return (*super().key, "no negative index")


register_model(ArrayType)(models.ArrayModel)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array_type, index_type = signature.args[:2]
    pairs = [(values[1], index_type)]
    if isinstance(index_type, types.BaseTuple):
        pairs = list(zip(cgutils.unpack_tuple(builder, values[1]), index_type, strict=True))
    assert len(pairs) == array_type.ndim, "give an index for each dimension"
    indexes = [context.cast(builder, index, own_type, types.intp) for index, own_type in pairs]
    array = context.make_array(array_type)(context, builder, values[0])
    return cgutils.get_item_pointer(
        context, builder, array_type, array, indexes, wraparound=False, boundscheck=debug.ENABLED
    )


def _read(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    address = _address(context, builder, signature, values)
    return load_item(context, builder, signature.args[0], address)


def _write(context: Any, builder: Any, signature: Any, values: Any) -> None:
    array_type, _, value_type = signature.args
    value = context.cast(builder, values[2], value_type, array_type.dtype)
    store_item(context, builder, array_type, value, _address(context, builder, signature, values))


for _index in (types.Integer, types.BaseTuple):
    lower_builtin(operator.getitem, ArrayType, _index)(_read)
    lower_builtin(operator.setitem, ArrayType, _index, types.Any)(_write)
