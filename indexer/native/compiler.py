"""Kernels to object code, with numba. Imported only when the cache has no code for them."""

import functools
from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba import extending, types

from protdex.indexer.native import bits
from protdex.indexer.native.target import host
from protdex.indexer.native.types import DTYPES, Kernel, parameters

# With no allocation, no exceptions and every call inlined, the code needs nothing of numba's runtime.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "forceinline": True}
_INT = ir.IntType(64)


def _primitive(function: Callable[..., int]) -> Callable[[Callable[..., Any]], None]:
    """Give a function of `bits` its LLVM instructions. Arrays come as pointers to their data, the rest as int64."""

    def register(emit: Callable[..., Any]) -> None:
        @extending.type_callable(function)  # type: ignore[untyped-decorator]
        def typer(_: Any) -> Any:
            return functools.wraps(function)(lambda *_: types.int64)

        @extending.lower_builtin(function, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
        def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else context.cast(builder, value, kind, types.int64)
                for kind, value in zip(signature.args, arguments, strict=True)
            ]
            return emit(builder, *values)

    return register


def _load(builder: Any, data: Any, at: Any, kind: Any) -> Any:
    return builder.load(builder.bitcast(builder.gep(data, [at]), kind.as_pointer()), align=1, typ=kind)


@_primitive(bits.add8)
def _add8(builder: Any, target: Any, at: Any, source: Any, start: Any) -> Any:
    vector = ir.VectorType(ir.FloatType(), 8)
    total = builder.fadd(_load(builder, target, at, vector), _load(builder, source, start, vector))
    builder.store(total, builder.bitcast(builder.gep(target, [at]), vector.as_pointer()), align=1)
    return _INT(0)


@_primitive(bits.load8)
def _load8(builder: Any, data: Any, at: Any) -> Any:
    return _load(builder, data, at, _INT)


@_primitive(bits.between)
def _between(builder: Any, data: Any, at: Any, low: Any, high: Any) -> Any:
    vector = ir.VectorType(ir.IntType(8), 64)

    def repeated(value: Any) -> Any:
        first = builder.insert_element(vector(None), builder.trunc(value, vector.element), _INT(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), 64)(None))

    above = builder.sub(_load(builder, data, at, vector), repeated(low))
    return builder.bitcast(builder.icmp_unsigned("<=", above, repeated(builder.sub(high, low))), _INT)


@_primitive(bits.lowest_bit)
def _lowest_bit(builder: Any, mask: Any) -> Any:
    return builder.cttz(mask, ir.IntType(1)(0))


@_primitive(bits.without_lowest)
def _without_lowest(builder: Any, mask: Any) -> Any:
    return builder.and_(mask, builder.sub(mask, _INT(1)))


@_primitive(bits.wide)
def _wide(_: Any, number: Any) -> Any:
    return number


@extending.intrinsic  # type: ignore[untyped-decorator]
def _as_array(_: Any, address: Any, length: Any, dtype: Any) -> Any:
    """As `numba.carray`, which is not allowed without the runtime."""
    kind = types.Array(dtype.instance_type, 1, "C")

    def lower(context: Any, builder: Any, _: Any, values: Any) -> Any:
        array, step = context.make_array(kind)(context, builder), _INT(kind.dtype.bitwidth // 8)
        data = builder.inttoptr(values[0], array.data.type)
        context.populate_array(array, data=data, shape=[values[1]], strides=[step], itemsize=step, meminfo=None)
        return array._getvalue()

    return kind(address, length, dtype), lower


@functools.cache
def _register(function: Callable[..., Any]) -> None:
    extending.register_jitable(**_OPTIONS)(function)


@functools.cache
def _as_tuple(bundle: type) -> Any:
    return namedtuple(bundle.__name__, list(bundle.__annotations__))


def _entry(function: Kernel) -> Any:
    """A C function that unpacks what `loader` passes and calls the kernel."""
    scope = {"kernel": function, "array": _as_array}
    signature: dict[str, Any] = {}

    def array(kind: object, address: str, length: str) -> str:
        scope[DTYPES[kind].name] = DTYPES[kind].type
        return f"array({address}, {length}, {DTYPES[kind].name})"

    arguments = []
    for number, kind in enumerate(parameters(function)):
        name = f"a{number}"
        if kind in DTYPES:
            signature |= {name: types.int64, f"n{number}": types.int64}
            arguments.append(array(kind, name, f"n{number}"))
        elif kind in (int, bool, float):
            signature[name] = types.float64 if kind is float else types.int64
            arguments.append(name)
        else:
            signature[name] = types.CPointer(types.int64)
            scope[kind.__name__] = _as_tuple(kind)
            cells = iter([f"{name}[{cell}]" for cell in range(2 * len(kind.__annotations__))])
            fields = [
                next(cells) if field is int else array(field, next(cells), next(cells))
                for field in kind.__annotations__.values()
            ]
            arguments.append(f"{kind.__name__}({', '.join(fields)})")
    entry = eval(f"lambda {', '.join(signature)}: kernel({', '.join(arguments)})", scope)
    return numba.cfunc(types.int64(*signature.values()), **_OPTIONS)(entry)


def compile_kernels(kernels: Mapping[str, Kernel], helpers: Sequence[Callable[..., Any]]) -> bytes:
    """One object file with an entry for each kernel, under the symbol that it is given by."""
    for function in (*helpers, *kernels.values()):
        _register(function)
    whole = llvm.parse_assembly("")
    for symbol, function in kernels.items():
        entry = _entry(function)
        module = llvm.parse_assembly(entry.inspect_llvm())
        module.get_function(entry.native_name).name = symbol
        for each in module.functions:
            if each.is_declaration and each.name.startswith(("numba", "NRT", "Py")):
                raise TypeError(f"the kernel {function.__name__} can raise or allocate: it calls {each.name}")
        for each in (*module.functions, *module.global_variables):
            if not each.is_declaration and each.name != symbol:
                each.linkage = "internal"
        whole.link_in(module)
    machine = host().machine()
    passes = llvm.create_new_module_pass_manager()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(whole, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    return bytes(machine.emit_object(whole))
