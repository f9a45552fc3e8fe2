"""Lets an array stay in registers from one round of a loop to the next.

    for (...) { x = a[id + 1]; a[id] = f(x) }    =>    c = a[id]; for (...) { a[id] = c; ...; c = a[id] } a[id] = c

The added accesses change nothing, and never reach memory: they only tell forwarding where the values are.
"""

from collections.abc import Container
from dataclasses import replace

from irpasses.ir import VOID
from irpasses.tuning.gpu.group_program import Carried, Loop, Mask, Node, Step, Varies, nodes_in

_MOST_CARRIED = 8


def carry_arrays(steps: list[Step], excluded: Container[Node]) -> list[Step]:
    """Each added access `stands_for` a store, which is not one of `excluded`."""
    result: list[Step] = []
    for step in steps:
        if not isinstance(step, Loop) or step.varies == Varies.BY_ITEM:
            result.append(step)
            continue
        body = carry_arrays(step.body, excluded)
        stores = [store for store in _read_in_next_round(body) if (store.stands_for or store) not in excluded]
        carried = [Carried(_carried(s), _load(s), _load(s), _carried(s)) for s in stores]
        pairs = list(zip(stores, carried, strict=True))
        body = [*(_store(s, c.inside) for s, c in pairs), *body, *(c.following for c in carried)]
        loop = replace(step, body=body, carried=[*step.carried, *carried])
        result += [*(c.first for c in carried), loop, *(_store(s, c.after) for s, c in pairs)]
    return result


def _read_in_next_round(body: list[Step]) -> list[Node]:
    """One for each pattern of addresses, among the known stores to arrays that the round has read before."""
    read, stores = set(), dict[object, Node]()
    for node in nodes_in(body):
        if not node.is_known_access:
            continue
        assert node.mask and node.pointer.table is not None
        if node.opcode == "load":
            read.add(node.pointer.array)
        elif node.pointer.array in read:
            stores.setdefault((node.pointer.array, node.pointer.table.tobytes(), node.mask.items.tobytes()), node)
    return list(stores.values()) if len(stores) <= _MOST_CARRIED else []


def _carried(store: Node) -> Node:
    return Node("carried", store.accessed_type, varies=Varies.BY_ITEM, mask=store.mask)


def _load(store: Node) -> Node:
    return replace(_store(store, store), opcode="load", type=store.accessed_type, operands=(store.pointer,))


def _store(store: Node, value: Node) -> Node:
    assert store.mask
    mask, original = Mask(store.mask.items), store.stands_for or store
    return Node("store", VOID, (value, store.pointer), Varies.BY_ITEM, mask=mask, stands_for=original)
