"""Intel's CPU runtime can lose, at a barrier, a value that some items have computed under a condition.

If no id goes into the value, its vectoriser keeps it as a scalar, which the items that skip the code then overwrite.
"""

from irpasses.analysis.cfg import ControlFlow
from irpasses.analysis.effects import is_group_barrier
from irpasses.hardware.target import CpuDriver
from irpasses.ir import Builder, Function, Instruction, Module, Value
from irpasses.ir.walks import reachable
from irpasses.spmd.geometry import query_of
from irpasses.workarounds.workaround import KernelWorkaround


class KeepGuardedValues(KernelWorkaround):
    """Pass such a value through a volatile variable where the paths meet, which gives each item its own.

    if (leader) x = a[0]; barrier; use x    =>    if (leader) x = a[0]; volatile own = x; x = own; barrier; use x
    """

    name = "intel-keep-guarded-values"
    needed_by = ((CpuDriver.INTEL, "2025.3"),)

    def apply_to(self, module: Module, kernel: Function) -> None:
        if not any(is_group_barrier(module, call) for call in kernel.calls()):
            return
        reloads: dict[Value, Value] = {}
        stores = set()
        for phi in _guarded_phis(kernel):
            own, builder = Builder.at_entry(kernel).alloca(phi.type, "own"), Builder.after(phi)
            store, load = builder.store(phi, own), builder.load(phi.type, own)
            store.flags = load.flags = ("volatile",)
            stores.add(store)
            reloads[phi] = load
        kernel.replace_uses(reloads, except_in=stores)


def _guarded_phis(kernel: Function) -> list[Instruction]:
    """Those that take a value without an id in it out of a branch which items may take apart."""
    flow, users = ControlFlow(kernel), kernel.users()
    headers = {entry for loop in flow.loops for entry in loop.entries}
    ids: list[Instruction] = [call for call in kernel.calls() if (query := query_of(call)) and query.differs_by_item]
    merges = [phi for block in flow.order if block not in headers for phi in block.phis]
    private = [instruction for instruction in kernel.instructions() if instruction.opcode == "alloca"]
    from_ids = set(reachable([*ids, *private], users.__getitem__))
    may_differ = set(reachable([*from_ids, *merges], users.__getitem__))
    branches = (block for block in flow.order if len(flow.graph[block]) > 1 and block.terminator in may_differ)
    sections = [flow.controlled_by([branch]) for branch in branches]

    def leaves_section(phi: Instruction) -> bool:
        blocks = {value.block for value, _ in phi.incoming if isinstance(value, Instruction) and value not in from_ids}
        return any(phi.block not in section and not blocks.isdisjoint(section) for section in sections)

    is_kept = {store.stored_value for store in kernel.instructions() if store.opcode == "store" and store.flags}
    return [phi for phi in merges if not (phi in is_kept and len(users[phi]) == 1) and leaves_section(phi)]
