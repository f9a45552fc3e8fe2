"""Gives each kernel an entry whose arguments OpenCL can set."""

import re
from typing import NamedTuple

from irpasses.analysis.calls import CallGraph
from irpasses.analysis.dpcpp import is_exported
from irpasses.analysis.flat import DIMENSIONS, GROUP_SCOPE, SOURCE_NAME
from irpasses.errors import LoweringError
from irpasses.esimd.markers import MARKER as ESIMD
from irpasses.frontend.clang import markers, naming
from irpasses.frontend.clang.arguments import describe
from irpasses.frontend.clang.source_types import parameters_of
from irpasses.frontend.clang.special_classes import SpecialClasses, class_name
from irpasses.frontend.clang.unpacking import Origin, Unpacker
from irpasses.ir import (
    I8,
    VOID,
    ArrayType,
    Attributes,
    Block,
    Builder,
    Function,
    Module,
    PointerType,
    Space,
    Type,
    Value,
)
from irpasses.ir.names import qualified_name, quote
from irpasses.ir.source import place_of
from irpasses.ir.symbols import redirect, redirect_initializers
from irpasses.ir.text.tokens import byval_type
from irpasses.passes import Pass
from irpasses.transforms.cloning import clone_function

SOURCE_DIMENSIONS = "sycl-lower-source-dimensions"
"""Lowering raises the other count to cover every id that is read, and a stream reads all three."""
_INDEX = re.compile(r"sycl::(?:_V1::)?(group|nd_item|h_item|item|id)(?:<(\d)\b.*>)?(?: const)?&?")


class Launch(NamedTuple):
    is_hierarchical: bool = False
    dimensions: int | None = None
    has_index_parameter: bool = False


class WrapKernels(Pass):
    """Give each kernel an entry that takes every capture or field as an argument of its own.

    k(group<1> g, {float *p, accessor a} s)    =>    kernel k(global float *s.p, ...the parameters of __init):
                                                         s = {s.p}; s.a.__init(...); body(g, s); s.a.__finalize()
    """

    name = "wrap-kernels"

    def apply(self, module: Module) -> None:
        probes = [function for function in module.definitions() if markers.PROBE in function.metadata]
        bodies = [f for f in module.definitions() if markers.KERNEL in f.metadata or _is_raw_entry(module, f, probes)]
        if not bodies:
            return
        self._graph = CallGraph(module)
        self._special_classes = SpecialClasses(module, self._graph)
        self._is_optimised = any(probe.blocks[0].instructions[0].opcode != "alloca" for probe in probes)
        carriers = [body for body in bodies if body.is_kernel and _carries_special_class(module, body)]
        for carrier in carriers:
            del module.functions[carrier.name]
        bodies = [body for body in bodies if body not in carriers]
        others = {symbol.name for symbol in module.symbols()} - {body.name for body in bodies}
        names = naming.entry_names([body.name for body in bodies], others)
        reached = {body: [module.functions.get(name) for name in self._graph.reachable([body.name])] for body in bodies}
        for body in bodies:
            self._wrap(module, body, names[body.name], [function for function in reached[body] if function])

    def _wrap(self, module: Module, body: Function, name: str, reached: list[Function]) -> None:
        place, launch = _place(module, body, reached), _launch(module, body, reached)
        if body.return_type != VOID or body.variadic or any("sret" in a.attributes for a in body.arguments):
            raise LoweringError(
                "a kernel returns nothing and is not variadic", "write results through a pointer", place
            )
        if launch.is_hierarchical and self._is_optimised:
            cause = "this hierarchical kernel has already been optimised as the code of one thread"
            raise LoweringError(cause, "compile with -Xclang -disable-llvm-passes, or through sycl-lower-cc", place)
        entry = Function(name, VOID, [], keywords=["spir_kernel"], attributes=Attributes(convergent="", nounwind=""))
        entry.blocks = [Block("entry")]
        entry.attributes.set_string(SOURCE_NAME, naming.source_name(body.name))
        entry.attributes.set_string("uniform-work-group-size", "true")
        if launch.dimensions:
            entry.attributes.set_string(DIMENSIONS, str(launch.dimensions))
            entry.attributes.set_string(SOURCE_DIMENSIONS, str(launch.dimensions))
        if launch.is_hierarchical:
            entry.metadata[GROUP_SCOPE] = module.metadata.add_tuple()
        _require_sizes(module, entry, reached if body.is_kernel else [body], launch, place)
        builder = Builder(entry.blocks[0])
        builder.location = _debug_location(module, entry, body)
        initializers = ["__init_esimd"] * any(ESIMD in function.metadata for function in reached)
        initializers += ["__init_strided"] * self.options.strided_accessors
        unpacker = Unpacker(module, entry, builder, self._special_classes, initializers, place)
        values = _parameter_values(module, body, launch, unpacker)
        _make_callable(module, body, name, self._graph)
        builder.call(body, values)
        for finalize, this in unpacker.finalizers:
            builder.call(finalize, [this])
        builder.ret()
        describe(module, entry, unpacker.arguments)
        module.add_function(entry)


def _is_raw_entry(module: Module, function: Function, probes: list[Function]) -> bool:
    """Whether `function` is what clang makes of `sycl_kernel_entry_point`. DPC++ unpacks its own kernels."""
    described = any(kind.startswith("kernel_arg_") for kind in function.metadata)
    if not function.is_kernel or described or not function.name.startswith("_ZTS"):
        return False
    if is_exported(function) or "sycl_fixed_targets" in function.metadata:
        return False
    passed = [byval_type(module, argument) for argument in function.arguments]
    return bool(probes) or any(type_ and _holds_generic_pointer(type_) for type_ in passed)


def _holds_generic_pointer(type_: Type) -> bool:
    return type_ == PointerType(Space.GENERIC) or any(map(_holds_generic_pointer, type_.parts))


def _carries_special_class(module: Module, kernel: Function) -> bool:
    callees = (module.functions.get(name) for name in kernel.references())
    return any(callee and markers.SPECIAL_CLASS in callee.metadata for callee in callees)


def _launch(module: Module, body: Function, reached: list[Function]) -> Launch:
    if body.is_kernel:
        for function in reached:
            if node := function.metadata.get(markers.DIMENSIONS):
                return Launch(GROUP_SCOPE in function.metadata, module.metadata.numbers(node)[0])
        return Launch()
    spellings = naming.parameter_types(body.name)
    passed = byval_type(module, body.arguments[0]) if body.arguments else None
    index = _INDEX.fullmatch(spellings[0] if spellings else class_name(passed) if passed else "")
    if not index:
        return Launch()
    if index[1] not in ("group", "nd_item"):
        remedy = "make it a sycl::group or a sycl::nd_item"
        raise LoweringError(f"a kernel's first parameter cannot be a sycl::{index[1]}", remedy, place_of(module, body))
    dimensions = module.layout.size_of(passed).bit_length() if passed and not index[2] else int(index[2])
    return Launch(index[1] == "group", dimensions, has_index_parameter=True)


def _require_sizes(module: Module, entry: Function, functions: list[Function], launch: Launch, place: str) -> None:
    """Give the entry the sizes that the first of `functions` to name any requires, in OpenCL's order."""

    def required(marker: str) -> list[int]:
        return module.metadata.numbers(next((f.metadata[marker] for f in functions if marker in f.metadata), "!{}"))

    if sizes := required(markers.REQUIRED_SIZE):
        dimensions = launch.dimensions or min(len(sizes), 3)
        if len(sizes) < dimensions or any(size != 1 for size in sizes[:-dimensions]):
            cause = f"reqd_work_group_size has {len(sizes)} numbers, but the kernel's range has {dimensions}"
            raise LoweringError(cause, "give one number for each dimension", place)
        numbers = (f"i32 {size}" for size in [*reversed(sizes), 1, 1][:3])
        entry.metadata["reqd_work_group_size"] = module.metadata.add_tuple(*numbers)
    if sizes := required(markers.REQUIRED_SUB_GROUP_SIZE):
        entry.metadata["intel_reqd_sub_group_size"] = module.metadata.add_tuple(f"i32 {sizes[0]}")


def _parameter_values(module: Module, body: Function, launch: Launch, unpacker: Unpacker) -> list[Value]:
    values: list[Value] = []
    if launch.has_index_parameter:  # a group or an nd_item holds no data
        index = unpacker.builder.alloca(ArrayType(4, I8), "index", 4)
        values.append(unpacker.builder.cast("addrspacecast", index, body.arguments[0].type))
    described = list(zip(body.arguments, parameters_of(module, body), strict=True))
    for parameter, (name, type_) in described[len(values) :]:
        is_function_object = body.is_kernel and len(described) == 1 and "byval" in parameter.attributes
        values.append(unpacker.parameter(parameter, Origin("" if is_function_object else name, type_)))
    return values


def _make_callable(module: Module, body: Function, entry_name: str, graph: CallGraph) -> None:
    """Have `body` work on the entry's objects, not on copies, so that `__finalize` sees what it did."""
    body.metadata.pop(markers.KERNEL, None)
    # Copies made for earlier kernels are not in the graph, so it only tells whether to look.
    if any(name in module.functions or name not in module.globals for name in graph.callers[body.name]):
        callers = module.mentioning([body.name])
        twin = clone_function(module, body, f"{body.name}.called")
        for caller in (*callers, twin):
            redirect(caller, {body.name: twin.ref})
    body.keywords = ["internal", "spir_func"]
    body.placement.discard("comdat")
    for parameter in body.arguments:
        parameter.attributes.discard("byval")
    if body.name == entry_name:
        body.name = f"{module.functions.pop(entry_name).name}.body"
        module.add_function(body)
        redirect_initializers(module, {entry_name: body.ref})


def _place(module: Module, body: Function, reached: list[Function]) -> str:
    """Clang's own entry has no line, so a function object is placed at its call operator."""
    operators = (function for function in reached if qualified_name(function.name).endswith("operator()"))
    return place_of(module, next(operators, body) if body.is_kernel else body)


def _debug_location(module: Module, entry: Function, body: Function) -> str | None:
    if "dbg" not in body.metadata:
        return None
    fields = module.metadata.fields(body.metadata["dbg"])
    line, file = fields.get("line", "0"), fields["file"]
    signature = module.metadata.add(f"!DISubroutineType(types: {module.metadata.add_tuple('null')})")
    entry.metadata["dbg"] = module.metadata.add(
        f"distinct !DISubprogram(name: {quote(entry.name)}, scope: {file}, file: {file}, line: {line}, "
        f"type: {signature}, flags: DIFlagArtificial, spFlags: DISPFlagDefinition, unit: {fields['unit']})"
    )
    return module.metadata.add(f"!DILocation(line: {line}, scope: {entry.metadata['dbg']})")
