"""Gives each item its own storage for `private_memory`, wherever that sits."""

from irpasses.analysis.effects import CallKind, kind_of
from irpasses.analysis.flat import ITEM_SCOPE, FlatKernel, group_kernels, is_per_item
from irpasses.analysis.points_to import ANYWHERE, PointsTo
from irpasses.errors import LoweringError, NeedsLinking
from irpasses.ir import I8, Builder, Call, Function, Instruction, Module, PointerType, Space, Type, Value, int_value
from irpasses.ir.edit import expand_constants
from irpasses.ir.intrinsics import copy_memory
from irpasses.ir.pointers import GENERIC, address_root
from irpasses.ir.source import display_name, place_of
from irpasses.ir.symbols import remove_unused
from irpasses.passes import Pass
from irpasses.scopes import library
from irpasses.scopes.placeholders import ITEM_PREFIX, PRIVATE_SLOT, WRITTEN, in_regions, is_placeholder
from irpasses.scopes.streams import separate_streams
from irpasses.scopes.variables import make_variables, types_behind


class SplitPrivateMemory(Pass):
    """Mark `private_memory` as per item. An object that also has shared parts gets a per-item twin of the same layout.

    s = alloca {int, private_memory}    =>    s = alloca ...; own = alloca ... !work_item_scope
    store 1, slot(&s.mine)              =>    store 1, &own.mine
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
            separate_streams(module, kernel)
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
        if slots:  # what items write without `operator()` is no `private_memory`: a linker merged its type
            markers = [call for call in self.kernel.calls() if is_placeholder(call, WRITTEN)]
            plain = {address_root(marker.arguments[0]) for marker in markers} - slotted
            holders = [holder for holder in holders if is_per_item(holder) or holder not in plain]
        # An address kept in memory may reach another item, so there it must name the group's object.
        split = {v for v in holders if v in stored and v in slotted and library.is_all_private_memory(_type_of(v))}
        split |= {v for v in holders if not (is_per_item(v) or library.is_all_private_memory(_type_of(v)))}
        for call in self.kernel.calls():  # one copy cannot be both the leader's and every item's
            targets = points_to.named(call.operands[0]) if kind_of(self.module, call) is CallKind.COPY else frozenset()
            if not split.isdisjoint(targets):
                split |= {v for v in holders if v in targets and library.holds_private_memory(_type_of(v))}
        for holder in holders:
            if holder not in split:
                holder.metadata[ITEM_SCOPE] = "!{}"
            else:
                holder.metadata.pop(ITEM_SCOPE, None)
                self.twins[holder] = Builder(holder).alloca(_type_of(holder), f"{holder.name}.own", holder.align)
                self.twins[holder].metadata[ITEM_SCOPE] = "!{}"
        item_code = in_regions(self.kernel) if self.twins else set()
        for instruction in self.kernel.instructions() if self.twins else ():
            if isinstance(instruction, Call) and kind_of(self.module, instruction) is CallKind.COPY:
                if instruction not in item_code:  # items reach their own through slots
                    self._redirect_copy(points_to, instruction)
            elif isinstance(instruction, Call) and kind_of(self.module, instruction) is CallKind.UNKNOWN:
                self._check_call(points_to, instruction)
            elif instruction.opcode in ("load", "store"):
                self._redirect_access(instruction)
        self.kernel.replace_uses({slot: self._own(points_to, slot, slot.arguments[0]) for slot in slots})
        self.kernel.erase(slots)

    def _on_twin(self, builder: Builder, pointer: Value) -> Value:
        """`pointer`'s address arithmetic, repeated on the twin of the object that it starts from."""
        if pointer in self.twins:
            return self.twins[pointer]
        assert isinstance(pointer, Instruction)
        base = self._on_twin(builder, pointer.operands[0])
        if pointer.opcode == "addrspacecast":
            type_ = GENERIC if pointer.type == PointerType(Space.LOCAL) else pointer.type
            return builder.cast("addrspacecast", base, type_)
        step = pointer.copy()
        step.operands[0], step.type = base, base.type
        return builder.insert(step)

    def _redirect_copy(self, points_to: PointsTo, copy: Call) -> None:
        """Copies and moves of the enclosing object reach a `private_memory` without its member functions."""
        ends = copy.arguments[:2]
        targets, sources = map(points_to.named, ends)
        twinned = [twin for holder, twin in self.twins.items() if holder in targets]
        if any(map(is_per_item, targets)) and not twinned:
            copy.operands[:2] = [self._own(points_to, copy, end) for end in ends]
        elif twinned and len(twinned) == len(targets):
            target, source = (self._own(points_to, copy, end) for end in ends)
            copy_memory(self.module, Builder(copy), target, source, copy.arguments[2])
        elif not sources.isdisjoint(self.twins) and any(
            self._size(twin) == int_value(copy.arguments[2]) for twin in twinned
        ):
            raise LoweringError(
                "an object that holds a private_memory is assigned through a pointer that is kept in memory",
                "assign to the variable itself, or through a reference",
                place_of(self.module, self.kernel, copy),
            )

    def _check_call(self, points_to: PointsTo, call: Call) -> None:
        """A function that stays a call would take the shared object's `private_memory` for the item's own."""
        if library.takes_item(call.callee) and any(holder in points_to.escaped for holder in self.twins):
            raise NeedsLinking(
                f"'{display_name(call.callee)}' may reach a private_memory inside a shared object, but is not inlined",
                NeedsLinking.REMEDY,
                place_of(self.module, self.kernel, call),
            )

    def _size(self, variable: Instruction) -> int:
        return self.module.layout.size_of(_type_of(variable))

    def _redirect_access(self, access: Instruction) -> None:
        pointer = access.pointer
        twin = self.twins.get(address_root(pointer))
        if twin and any(map(library.is_private_memory, types_behind(self.module, twin, pointer))):
            access.pointer = self._on_twin(Builder(access), pointer)

    def _own(self, points_to: PointsTo, user: Instruction, handle: Value) -> Value:
        """`handle`, moved to the twin of whichever object it points into."""
        builder = Builder(user)
        if address_root(handle) in self.twins:
            return self._on_twin(builder, handle)
        own, index = handle, self.module.layout.index_type()
        named = points_to.named(handle) - {ANYWHERE} if is_placeholder(user, PRIVATE_SLOT) else points_to.named(handle)
        is_certain = bool(named) and all(storage in self.twins for storage in named)
        for holder in [holder for holder in self.twins if holder in points_to.objects(handle)]:
            start = builder.cast("addrspacecast", holder, handle.type)
            offset = builder.binary(
                "sub", builder.cast("ptrtoint", handle, index), builder.cast("ptrtoint", start, index)
            )
            moved = builder.gep(
                I8, builder.cast("addrspacecast", self.twins[holder], handle.type), offset, inbounds=False
            )
            if is_certain and own is handle:
                own = moved
            else:
                own = builder.select(builder.icmp("ult", offset, self._size(self.twins[holder])), moved, own)
        return own
