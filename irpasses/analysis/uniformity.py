"""Which values of group code may differ between the items that all compute them."""

from irpasses.analysis.effects import accesses_of
from irpasses.analysis.flat import FlatKernel, is_per_item
from irpasses.analysis.points_to import PointsTo, is_private
from irpasses.ir import Value
from irpasses.spmd.geometry import query_of


def varying_values(kernel: FlatKernel, points_to: PointsTo) -> set[Value]:
    """What derives from an item's id, or from storage that each item has its own value of."""
    varying: set[Value] = set()
    storage: set[Value] = {variable for variable in kernel.variables if is_per_item(variable)}
    size = -1
    while size < (size := len(varying) + len(storage)):
        for instruction in kernel.group_code:
            query = query_of(instruction)
            if (
                (query and query.differs_by_item)
                or not varying.isdisjoint(instruction.operands)
                or (storage and not storage.isdisjoint(points_to.read(instruction)))
            ) and not points_to.is_side_effect(instruction):
                varying.add(instruction)
                if accesses_of(kernel.module, instruction):
                    storage.update(filter(is_private, points_to.written(instruction)))
    return varying
