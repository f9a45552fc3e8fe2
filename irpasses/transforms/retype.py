"""Changes types throughout a module."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from irpasses.ir.builder import Builder
from irpasses.ir.instructions import Call, Instruction
from irpasses.ir.intrinsics import erase_lifetime_markers
from irpasses.ir.module import Function, Module
from irpasses.ir.pointers import is_alloca
from irpasses.ir.text.tokens import named_type
from irpasses.ir.types import ArrayType, FunctionType, PointerType, StructType, Type, VectorType
from irpasses.ir.values import Aggregate, Constant, ConstantExpression, GlobalRef, Local, Value


def named_structs(module: Module) -> list[Type]:
    return [named_type(module, name) for name, body in module.types.items() if body != "opaque"]


def renumber(module: Module, numbers: Callable[[int], int], homes: Mapping[Value, int]) -> None:
    """Give every pointer the address space `numbers(space)`.

    An alloca, argument or global variable in `homes` gets that space instead, and its users see a cast of it:

    %a = alloca i32; store 1, ptr %a    =>    %a = alloca i32; %g = addrspacecast %a; store 1, ptr addrspace(4) %g
    """
    retype(module, lambda type_: PointerType(numbers(type_.space)) if isinstance(type_, PointerType) else type_, homes)


def retype(module: Module, leaf: Callable[[Type], Type], homes: Mapping[Value, int]) -> None:
    """Replace each type without parts by `leaf(type)`. For `homes`, see `renumber`."""
    retyper = _Retyper(module, leaf, homes)
    structs = [retyper.type(struct) for struct in named_structs(module)]
    for variable in module.globals.values():
        variable.initializer = variable.initializer and retyper.value(variable.initializer)
        variable.value_type = retyper.type(variable.value_type)
    for function in module.functions.values():
        retyper.function(function)
    for variable in module.globals.values():
        variable.space = retyper.home_of(variable.ref).space
    module.types.update((s.name, s.body) for s in structs if isinstance(s, StructType) and s.name is not None)


class _Retyper:
    def __init__(self, module: Module, leaf: Callable[[Type], Type], homes: Mapping[Value, int]) -> None:
        self.module, self.leaf, self.homes = module, leaf, homes

    def type(self, type_: Type) -> Type:
        if isinstance(type_, StructType):
            return StructType(tuple(map(self.type, type_.fields)), type_.packed, type_.name)
        if isinstance(type_, ArrayType | VectorType):
            return type(type_)(type_.count, self.type(type_.element))
        return self.leaf(type_)

    def home_of(self, value: Value) -> PointerType:
        home = PointerType(self.homes[value]) if value in self.homes else self.type(value.type)
        assert isinstance(home, PointerType)
        return home

    def value(self, value: Value) -> Value:
        type_ = self.type(value.type)
        if isinstance(value, GlobalRef):
            own = value if value.name in self.module.functions else GlobalRef(self.home_of(value), value.name)
            return own if own.type == type_ else ConstantExpression(type_, "addrspacecast", (own,))
        if isinstance(value, Aggregate):
            return Aggregate(type_, tuple(map(self.value, value.operands)))
        if isinstance(value, ConstantExpression):
            operands = tuple(map(self.value, value.operands))
            if value.opcode == "addrspacecast" and operands[0].type == type_:
                return operands[0]
            element_type = value.element_type and self.type(value.element_type)
            return replace(value, type=type_, operands=operands, element_type=element_type)
        return Constant(type_, value.text) if isinstance(value, Constant) else value

    def function(self, function: Function) -> None:
        # A lifetime marker must name its alloca directly, with no cast between, and has its space in its own name.
        if any(i in self.homes or self.type(i.type) != i.type for i in filter(is_alloca, function.instructions())):
            erase_lifetime_markers(function)
        instructions = function.instructions()
        function.return_type = self.type(function.return_type)
        locals_: list[Local] = [*function.arguments, *instructions]
        for local in locals_:
            local.type = self.type(local.type)
        for instruction in instructions:
            self._operands(instruction)
        moved = [local for local in locals_ if local in self.homes and self.home_of(local) != local.type]
        casts: dict[Value, Value] = {}
        for local in moved if instructions else ():
            builder = Builder.after(local) if isinstance(local, Instruction) else Builder.at_entry(function)
            casts[local] = builder.emit("addrspacecast", local.type, local)
        function.replace_uses(casts, except_in=set(casts.values()))
        for local in moved:
            local.type = self.home_of(local)
        idle = [i for i in instructions if i.opcode == "addrspacecast" and i.type == i.source.type]
        function.replace({cast: cast.source for cast in idle})

    def _operands(self, instruction: Instruction) -> None:
        count = len(instruction.operands) - isinstance(instruction, Call)
        instruction.operands[:count] = map(self.value, instruction.operands[:count])
        instruction.element_type = instruction.element_type and self.type(instruction.element_type)
        instruction.records = tuple(r._replace(value=r.value and self.value(r.value)) for r in instruction.records)
        if isinstance(instruction, Call) and (old := instruction.signature):
            instruction.signature = FunctionType(self.type(old.result), tuple(map(self.type, old.parameters)), True)
