"""The calls of group code that are not inlined as group code, and the regions that they become."""

from enum import Enum, auto

from irpasses.analysis.calls import CallGraph
from irpasses.analysis.effects import CallKind, accesses_of, kind_of_builtin
from irpasses.analysis.flat import ITEM_SCOPE, REGION, dimensions_of
from irpasses.errors import LoweringError
from irpasses.ir import VOID, Builder, Call, Function, Instruction, Module, PointerType, Value
from irpasses.ir.edit import split_block
from irpasses.ir.intrinsics import copy_memory
from irpasses.ir.names import method_name
from irpasses.ir.pointers import address_root
from irpasses.ir.source import place_of
from irpasses.ir.text.tokens import passed_type
from irpasses.scopes import library
from irpasses.scopes.placeholders import BEGIN, END, ITEM_PREFIX, mark_written
from irpasses.spmd.geometry import emit_is_first_item, is_geometry_symbol


class Callers(Enum):
    """Who makes the call."""

    ITEMS = auto()
    ITEMS_ON_OWN_OBJECT = auto()
    LEADER = auto()


def callers_of(module: Module, graph: CallGraph, function: Function) -> Callers | None:
    """None for ordinary group code."""
    name, method = function.name, method_name(function.name)
    if function.is_declaration:
        is_for_items = (
            kind_of_builtin(name) in (CallKind.COLLECTIVE, CallKind.BARRIER) or ITEM_SCOPE in function.metadata
        )
        return Callers.ITEMS if is_for_items else None
    if method in ("__init", "__init_esimd"):
        return Callers.ITEMS_ON_OWN_OBJECT if _depends_on_item(module, graph, name) else None
    if library.is_stream_output(name):
        return Callers.LEADER
    is_marked = REGION in function.metadata or ITEM_SCOPE in function.metadata
    is_lifetime = library.is_private_memory_member(name) and method != "operator()"
    is_for_items = is_marked or is_lifetime or method == "__finalize" or library.is_group_algorithm(name)
    return Callers.ITEMS if is_for_items else None


def _depends_on_item(module: Module, graph: CallGraph, name: str) -> bool:
    """Any other `__init` gives all items the same object, which can stay in registers."""
    for callee in graph.reachable([name]):
        function = module.functions.get(callee)
        if is_geometry_symbol(callee) or callee.startswith("__spirv_BuiltIn"):
            return True
        is_builtin = function and function.is_declaration and not callee.startswith("llvm.")
        if is_builtin and kind_of_builtin(callee) in (CallKind.UNKNOWN, CallKind.OUTPUT, CallKind.ITEM_QUERY):
            return True
        for instruction in function.instructions() if function else ():
            if any(access.is_atomic for access in accesses_of(module, instruction)):
                return True
    return False


def make_region(module: Module, kernel: Function, call: Call, callers: Callers) -> None:
    """Put `call` between the markers of a region. Group code goes on with the leader's result.

    r = f(x)    =>    begin; own = f(x); if (leader) result = own; end; r = result
    """
    Builder(call).call(module.declare(BEGIN, VOID, [], "convergent", "noduplicate", "nounwind"))
    end = Builder.after(call).call(module.declare(END, VOID, [], "convergent", "noduplicate", "nounwind"))
    call.tail = ""
    if callers is Callers.LEADER:
        kernel.replace_uses({call: call.arguments[0]})  # `stream << x` gives the stream
        _only_leader(module, kernel, call, end)
        return
    if callers is Callers.ITEMS_ON_OWN_OBJECT:
        _object_of(call.arguments[0], place_of(module, kernel, call)).metadata[ITEM_SCOPE] = "!{}"
    entry = Builder.at_entry(kernel)
    if call.type != VOID:
        result = entry.alloca(call.type)
        kernel.replace_uses({call: Builder.after(end).load(call.type, result)})
        _only_leader(module, kernel, mark_written(module, Builder(end).store(call, result), result), end)
    elif call.argument_attributes and "sret" in call.argument_attributes[0]:
        returned, shared = passed_type(module, call.argument_attributes[0], "sret"), call.arguments[0]
        own = entry.alloca(returned, ITEM_PREFIX, int(call.argument_attributes[0].get("align", 0)) or None)
        assert isinstance(shared.type, PointerType)
        call.operands[0] = Builder(call).cast("addrspacecast", own, shared.type)
        copy = copy_memory(module, Builder(end), shared, own, module.layout.size_of(returned))
        _only_leader(module, kernel, mark_written(module, copy, shared), end)


def _object_of(pointer: Value, place: str) -> Instruction:
    pointer = address_root(pointer)
    while isinstance(pointer, Instruction) and pointer.opcode == "phi":  # a loop over an array of them
        pointer = address_root(next(value for value, _ in pointer.incoming if address_root(value) is not pointer))
    if not (isinstance(pointer, Instruction) and pointer.opcode == "alloca"):
        raise LoweringError(
            "a special class's __init is called on an object that is not a variable of the kernel",
            "leave calling __init to the kernel's wrapper",
            place,
        )
    return pointer


def _only_leader(module: Module, kernel: Function, first: Instruction, following: Instruction) -> None:
    head = first.block
    guarded = split_block(kernel, first)
    rest = split_block(kernel, following)
    head.terminator.erase()
    builder = Builder(head)
    builder.branch(emit_is_first_item(module, builder, dimensions_of(kernel)), guarded, rest)
