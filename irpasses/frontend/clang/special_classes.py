"""Classes that a kernel receives as the parameters of their `__init` method."""

from collections.abc import Sequence
from typing import NamedTuple

from irpasses.analysis.calls import CallGraph
from irpasses.errors import LoweringError
from irpasses.frontend.clang.markers import SPECIAL_CLASS
from irpasses.ir import Function, Module, StructType, Type
from irpasses.ir.names import method_name
from irpasses.ir.source import place_of


class SpecialClass(NamedTuple):
    name: str
    methods: dict[str, list[Function]]
    place: str

    def initializer(self, preferred: Sequence[str]) -> Function:
        """The first of the `preferred` methods that the class has, else `__init`."""
        method = next((method for method in preferred if self.methods[method]), "__init")
        found = self.methods[method]
        if len(found) != 1 or found[0].is_declaration:
            state = "overloaded" if len(found) > 1 else "missing"
            cause = f"the {method} method of the special class '{self.name}' is {state}"
            raise LoweringError(cause, f"define exactly one {method} method", self.place)
        return found[0]

    def finalizer(self) -> Function | None:
        return next(iter(self.methods["__finalize"]), None)


class SpecialClasses:
    """Each has a marked function, which steps a pointer over the class and leads to the class's methods."""

    def __init__(self, module: Module, graph: CallGraph) -> None:
        self._by_name: dict[str | None, SpecialClass] = {}
        for function in module.definitions():
            if SPECIAL_CLASS in function.metadata:
                self._read(module, graph, function)

    def _read(self, module: Module, graph: CallGraph, function: Function) -> None:
        steps = (step.element_type for step in function.instructions() if step.opcode == "getelementptr")
        methods: dict[str, list[Function]] = {"__init": [], "__init_esimd": [], "__init_strided": [], "__finalize": []}
        for symbol in graph.reachable([function.name], stop=lambda name: method_name(name) in methods):
            if method_name(symbol) in methods:
                methods[method_name(symbol)].append(module.functions[symbol])
        for type_ in steps:
            if isinstance(type_, StructType) and type_.name:
                self._by_name[type_.name] = SpecialClass(class_name(type_), methods, place_of(module, function))

    def of(self, type_: Type) -> SpecialClass | None:
        name = type_.name if isinstance(type_, StructType) else None
        return self._by_name.get(name.removesuffix(".base")) if name else None


def class_name(type_: Type) -> str:
    """`%"class.sycl::_V1::accessor.3"` gives `sycl::accessor`; "" for a type that is no class."""
    parts = (type_.name or "").split(".") if isinstance(type_, StructType) else []
    return parts[1].replace("sycl::_V1::", "sycl::") if len(parts) > 1 else ""
