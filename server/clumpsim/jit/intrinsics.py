"""The few operations that kernels need and numba lacks."""

from collections.abc import Callable, Sequence
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

WORD = cgutils.ir.IntType(64)
# The words of a kernel's slot: its machine code, or 0 before it is loaded; and its Python object.
CODE_WORD, KERNEL_WORD = 0, 1


def call_method(
    context: Any, builder: Any, owner: Any, name: str, arguments: Sequence[Any], result: Any
) -> Any:
    """Emit a call of a Python method with whole numbers. What it raises, the kernel raises."""
    python = context.get_python_api(builder)
    lock = python.gil_ensure()
    boxed = [python.long_from_longlong(argument) for argument in arguments]
    returned = python.call_method(builder.inttoptr(owner, python.pyobj), name, boxed)
    for argument in boxed:
        python.decref(argument)
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, returned)):
        python.gil_release(lock)
        context.call_conv.return_exc(builder)
    if result == types.none:
        value = context.get_dummy_value()
    elif result == types.boolean:
        value = cgutils.is_not_null(builder, python.object_istrue(returned))
    else:
        value = python.long_as_longlong(returned)
    python.decref(returned)
    failed = python.c_api_error()  # if it returned no number
    python.gil_release(lock)
    with cgutils.if_unlikely(builder, failed):
        context.call_conv.return_exc(builder)
    return value


def call_slot(context: Any, builder: Any, slot: Any, signature: Any, values: Sequence[Any]) -> Any:
    """Emit a call of the kernel in a slot, which is loaded first if it has to be."""
    code = builder.gep(slot, [WORD(CODE_WORD)])
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, builder.load(code))):
        owner = builder.load(builder.gep(slot, [WORD(KERNEL_WORD)]))
        call_method(context, builder, owner, "load", (), types.none)
    convention, result, arguments = context.call_conv, signature.return_type, signature.args
    function_type = convention.get_function_type(result, arguments)
    function = builder.inttoptr(builder.load(code), function_type.as_pointer())
    status, value = convention.call_function(builder, function, result, arguments, values)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return value


def _call_kernel_at(typing_context: Any, slot: Any, arguments: Any) -> Any:
    """call_kernel_at(slot, arguments): call the kernel whose `slot` this is.

    It passes every whole number as `int`, and returns what the kernel does if that is an `int`.
    """
    wanted = [types.int64 if isinstance(one, types.Integer) else one for one in arguments]

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        given = zip(cgutils.unpack_tuple(builder, values[1]), arguments, wanted, strict=True)
        converted = [context.cast(builder, *one) for one in given]
        address = builder.inttoptr(values[0], WORD.as_pointer())
        return call_slot(context, builder, address, types.int64(*wanted), converted)

    return types.int64(types.int64, arguments), generate


def _prefetch(typing_context: Any, array: Any, index: Any, offset: Any) -> Any:
    """prefetch(array, index, offset in bytes): start loading memory that will soon be read."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        view = context.make_array(array)(context, builder, values[0])
        row, extra = (
            context.cast(builder, values[at], signature.args[at], types.intp) for at in (1, 2)
        )
        distance = builder.add(builder.mul(row, builder.extract_value(view.strides, 0)), extra)
        address = cgutils.pointer_add(builder, view.data, distance, cgutils.voidptr_t)
        hints = [cgutils.int32_t(hint) for hint in (0, 3, 1)]  # to read, to keep close, as data
        shape = cgutils.ir.FunctionType(
            cgutils.ir.VoidType(), [cgutils.voidptr_t] + [cgutils.int32_t] * 3
        )
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(function, [address, *hints])

    return types.void(array, index, offset), generate


call_kernel_at: Callable[[int, tuple[Any, ...]], int] = intrinsic(_call_kernel_at)
prefetch: Callable[[Any, int, int], None] = intrinsic(_prefetch)
