"""Teaches numba the fields and the callbacks of `Shared` objects."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, get_args, get_origin

import numba
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr
from numba.extending import (
    NativeValue,
    lower_builtin,
    lower_cast,
    models,
    register_model,
    typeof_impl,
    unbox,
)
from numba.np.arrayobj import populate_array

from clumpsim.jit.array_type import ArrayType
from clumpsim.jit.intrinsics import WORD, call_method
from clumpsim.jit.shared import OWNER_WORD, Record, Shared, array_layout

_NUMBERS = {int: types.int64, float: types.float64, bool: types.boolean, type(None): types.none}


class SharedType(types.Type):  # type: ignore[misc]
    """A pointer to a `Shared` object's memory.

    If it is `fixed`, no array is replaced while the kernel runs, so the compiler may keep their
    addresses in registers. It has no callbacks.
    """

    def __init__(self, python_class: type[Shared], fixed: bool) -> None:
        self.python_class, self.fixed = python_class, fixed
        super().__init__(f"{python_class.__module__}.{python_class.__name__}{'.fixed' * fixed}")

    def can_convert_to(self, typing_context: Any, other: Any) -> Any:
        if other == SharedType(self.python_class, True):
            return numba.core.typeconv.Conversion.safe
        return None


def numba_type(hint: Any, fixed: bool = False) -> Any:
    """The type that an annotation stands for in a kernel."""
    if get_origin(hint) is Annotated:
        dtype, dimensions = array_layout(hint)
        element = numba.from_dtype(dtype)
        return element if get_args(hint)[0] is Record else ArrayType(element, dimensions)
    if get_origin(hint) is tuple:
        return types.BaseTuple.from_types([numba_type(part) for part in get_args(hint)])
    if isinstance(hint, type) and issubclass(hint, Shared):
        return SharedType(hint, fixed)
    return _NUMBERS[type(None) if hint is None else hint]


@register_model(SharedType)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, shared: SharedType) -> None:
        super().__init__(manager, shared, WORD.as_pointer())


@typeof_impl.register(Shared)  # type: ignore[untyped-decorator]
def _type_of(value: Shared, context: Any) -> SharedType:
    return SharedType(type(value), False)


@unbox(SharedType)  # type: ignore[untyped-decorator]
def _unbox(shared: SharedType, python_object: Any, c: Any) -> Any:
    number = c.pyapi.object_getattr_string(python_object, "_address")
    address = c.pyapi.long_as_voidptr(number)
    c.pyapi.decref(number)
    return NativeValue(c.builder.bitcast(address, WORD.as_pointer()), c.pyapi.c_api_error())


@lower_cast(SharedType, SharedType)  # type: ignore[untyped-decorator]
def _cast(context: Any, builder: Any, old: SharedType, new: SharedType, value: Any) -> Any:
    assert new.fixed and old.python_class is new.python_class, f"{old} is no {new}"
    return value


@infer_getattr
class _Attributes(AttributeTemplate):  # type: ignore[misc]
    key = SharedType

    def generic_resolve(self, shared: SharedType, name: str) -> Any:
        if field := shared.python_class._fields.get(name):
            return numba_type(field.hint, shared.fixed)
        method = getattr(shared.python_class, name, None)
        if hasattr(method, "is_callback") and not shared.fixed:
            return types.BoundFunction(_callback_template(method), shared)
        return None


@cache
def _callback_template(method: Callable[..., Any]) -> Any:
    result = numba_type(inspect.get_annotations(method)["return"])

    @lower_builtin(method, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        owner = builder.load(_word(builder, values[0], OWNER_WORD))
        return call_method(context, builder, owner, method.__name__, values[1:], result)

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = staticmethod(method)

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return numba.core.typing.signature(
                result, *[types.int64] * len(arguments), recvr=self.this
            )

    return Template


def _word(builder: Any, memory: Any, index: int) -> Any:
    return builder.gep(memory, [WORD(index)], inbounds=True)


@lower_getattr_generic(SharedType)  # type: ignore[untyped-decorator]
def _read(context: Any, builder: Any, shared: SharedType, memory: Any, name: str) -> Any:
    field = shared.python_class._fields[name]
    wanted = numba_type(field.hint, shared.fixed)

    def load(index: int, value_type: Any = WORD, constant: bool = shared.fixed) -> Any:
        place = builder.bitcast(_word(builder, memory, field.word + index), value_type.as_pointer())
        value = builder.load(place)
        if constant:
            value.set_metadata("invariant.load", builder.module.add_metadata([]))
        return value

    is_setting = shared.fixed and shared.python_class._settings
    if field.hint is bool:
        return cgutils.is_not_null(builder, load(0, WORD, is_setting))
    if field.hint in (int, float):
        return load(0, context.get_value_type(wanted), is_setting)
    if isinstance(wanted, SharedType):
        return load(0, WORD.as_pointer())
    array = context.make_array(wanted)(context, builder)
    shape = [load(1 + axis) for axis in range(wanted.ndim)]
    strides = [WORD(context.get_abi_sizeof(context.get_data_type(wanted.dtype)))]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    populate_array(array, load(0, array.data.type), shape, strides, strides[-1], meminfo=None)
    return array._getvalue()


@lower_setattr_generic(SharedType)  # type: ignore[untyped-decorator]
def _write(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    field = signature.args[0].python_class._fields[name]
    assert field.hint in (int, float, bool), f"only Python can replace {name}"
    stored_as = types.float64 if field.hint is float else types.int64
    value = context.cast(builder, values[1], signature.args[1], stored_as)
    place = _word(builder, values[0], field.word)
    builder.store(value, builder.bitcast(place, value.type.as_pointer()))
