"""Gives each item its own storage for `private_memory`, wherever that sits."""

from irpasses.analysis.effects import CallKind, accesses_of, kind_of
from irpasses.analysis.flat import ITEM_SCOPE, FlatKernel, group_kernels, is_per_item
from irpasses.analysis.points_to import PointsTo
from irpasses.ir import I8, Builder, Call, Function, Instruction, Module, PointerType, Space, Type, Value
from irpasses.ir.edit import address_root, copy_memory, expand_constants, remove_unused
from irpasses.passes import Pass
from irpasses.scopes import library
from irpasses.scopes.placeholders import ITEM_PREFIX, PRIVATE_SLOT, is_placeholder
from irpasses.scopes.raising import make_variables


class SplitPrivateMemory(Pass):
    """Mark `private_memory` as per item. An object that also has shared parts gets a per-item twin of the same layout.

    s = alloca {int, private_memory}; store 1, slot(&s.mine)    =>    s = ...; own = ... !work_item_scope; store 1, &own.mine
    """

    name = "split-private-memory"

    def apply(self, module: Module) -> None:
        typed = [
            v for v in module.globals.values() if v.space == Space.LOCAL and library.holds_private_memory(v.value_type)
        ]
        for kernel in group_kernels(module):
            expand_constants(kernel)
            used = set(kernel.references()) if typed else set()
            make_variables(kernel, [variable for variable in typed if variable.name in used])
            _Splitter(module, kernel).run()
        if typed:
            remove_unused(module, [variable.name for variable in typed])


def _type_of(alloca: Instruction) -> Type:
    assert alloca.element_type
    return alloca.element_type


class _Splitter:
    def __init__(self, module: Module, kernel: Function) -> None:
        self.module = module
        self.kernel = kernel
        self.twins: dict[Value, Instruction] = {}

    def run(self) -> None:
        flat = FlatKernel(self.module, self.kernel)
        slots = [call for call in self.kernel.calls() if is_placeholder(call, PRIVATE_SLOT)]
        variables = [variable for variable in flat.variables if not variable.name.startswith(ITEM_PREFIX)]
        holders = [v for v in variables if is_per_item(v) or library.holds_private_memory(_type_of(v))]
        if not slots and not holders:
            return
        points_to = PointsTo(flat)
        stored = {held for contents in points_to.contents.values() for held in contents}
        slotted = {storage for slot in slots for storage in points_to.objects(slot)}
        # Types can be merged or renamed, so whatever is plainly used as a `private_memory` counts too.
        roots = [address_root(slot.arguments[0]) for slot in slots]
        holders += [variable for variable in variables if variable in roots and variable not in holders]
        for holder in holders:
            is_whole = is_per_item(holder) or library.is_all_private_memory(_type_of(holder))
            # An address kept in memory may reach another item, so there it must name the group's object.
            if is_whole and not (
                holder in stored and holder in slotted and library.is_all_private_memory(_type_of(holder))
            ):
                holder.metadata[ITEM_SCOPE] = "!{}"
            else:
                holder.metadata.pop(ITEM_SCOPE, None)
                self.twins[holder] = Builder(holder).alloca(_type_of(holder), f"{holder.name}.own", holder.align)
                self.twins[holder].metadata[ITEM_SCOPE] = "!{}"
        for instruction in self.kernel.instructions() if self.twins else ():
            self._redirect_direct_access(instruction)
        own = {
            slot: self._own(slot, [v for v in holders if v in self.twins and v in points_to.objects(slot)])
            for slot in slots
        }
        self.kernel.replace_uses(dict(own.items()))
        self.kernel.erase(slots)

    def _on_twin(self, builder: Builder, pointer: Value) -> Value:
        """`pointer`'s address arithmetic, repeated on the twin of the object that it starts from."""
        if pointer in self.twins:
            return self.twins[pointer]
        assert isinstance(pointer, Instruction)
        base = self._on_twin(builder, pointer.operands[0])
        if pointer.opcode == "addrspacecast":
            return builder.cast(
                "addrspacecast",
                base,
                PointerType(Space.GENERIC) if pointer.type == PointerType(Space.LOCAL) else pointer.type,
            )
        step = pointer.copy()
        step.operands[0], step.type = base, base.type
        return builder.insert(step)

    def _offset(self, pointer: Value) -> int:
        """From the start of the object, with variable indices taken as 0: array elements are all alike."""
        if not isinstance(pointer, Instruction) or pointer.opcode == "alloca":
            return 0
        own = (
            self.module.layout.gep_offset(pointer.element_type, pointer.operands[1:])[0] if pointer.element_type else 0
        )
        return own + self._offset(pointer.operands[0])

    def _redirect_direct_access(self, instruction: Instruction) -> None:
        """Copies and moves of the enclosing object reach a `private_memory` without its member functions."""
        builder = Builder(instruction)
        pointers = [access.pointer for access in accesses_of(self.module, instruction)]
        if not pointers or (root := address_root(pointers[0])) not in self.twins:
            return
        if isinstance(instruction, Call) and kind_of(self.module, instruction) is CallKind.COPY:
            source = self._on_twin(builder, pointers[1]) if address_root(pointers[1]) in self.twins else pointers[1]
            copy_memory(self.module, builder, self._on_twin(builder, pointers[0]), source, instruction.arguments[2])
        elif instruction.opcode in ("load", "store"):
            if library.lies_in_private_memory(
                self.module.layout, _type_of(self.twins[root]), self._offset(pointers[0])
            ):
                instruction.operands[-1] = self._on_twin(builder, pointers[0])

    def _own(self, slot: Call, candidates: list[Instruction]) -> Value:
        builder, handle = Builder(slot), slot.arguments[0]
        if address_root(handle) in self.twins:
            return self._on_twin(builder, handle)
        own, index = handle, self.module.layout.index_type()
        for holder in candidates:
            start = builder.cast("addrspacecast", holder, handle.type)
            offset = builder.binary(
                "sub", builder.cast("ptrtoint", handle, index), builder.cast("ptrtoint", start, index)
            )
            moved = builder.gep(
                I8, builder.cast("addrspacecast", self.twins[holder], handle.type), offset, inbounds=False
            )
            own = builder.select(builder.icmp("ult", offset, self.module.layout.size_of(_type_of(holder))), moved, own)
        return own
