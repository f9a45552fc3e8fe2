"""Sub-groups in the forms that lack them: warps where a device has those, and else each item is one of its own."""

from irpasses.ir import I32, Call, Function, GlobalRef, Instruction, Module
from irpasses.ir.code import Code, Term, nothing, rewrite
from irpasses.ir.names import qualified_name
from irpasses.ir.numbers import is_float
from irpasses.ir.pointers import address_root
from irpasses.passes import Options
from irpasses.targets.builtins import warps
from irpasses.targets.builtins.groups import SPIRV_OPERATIONS, SUB_GROUP_SCOPE, group_size, linear_id, neutral
from irpasses.targets.builtins.rules import Site, Table
from irpasses.targets.features import Unsupported
from irpasses.targets.kernels import KernelPass

_TABLE = Table()
_QUERIES = {
    "SubgroupSize": "size", "get_sub_group_size": "size", "SubgroupMaxSize": "max", "get_max_sub_group_size": "max",
    "SubgroupLocalInvocationId": "lane", "get_sub_group_local_id": "lane", "SubgroupId": "id", "get_sub_group_id": "id",
    "NumSubgroups": "count", "NumEnqueuedSubgroups": "count", "get_num_sub_groups": "count",
    "get_enqueued_num_sub_groups": "count",
}  # fmt: skip
_EXCLUSIVE_SCAN = 2
_SIGNS = ("sub_group", "Subgroup", "__spirv_Group", "__spirv_ControlBarrier")


class LowerSubGroups(KernelPass):
    """Answer the queries and collectives of sub-groups with warps, or for a size of 1."""

    name = "lower-sub-groups"

    @classmethod
    def is_wanted(cls, options: Options) -> bool:
        return options.form != "spirv"

    def apply_to(self, module: Module, kernel: Function) -> None:
        size = self.options.target.sub_group_size
        table, answer = (warps.TABLE, warps.answer) if size > 1 else (_TABLE, _answer)
        if (node := kernel.metadata.pop("intel_reqd_sub_group_size", None)) and module.metadata.numbers(node) != [size]:
            cause = f"the kernel requires sub-groups of {module.metadata.numbers(node)[0]} items; here they have {size}"
            raise Unsupported(cause, "require no size, and ask the sub-group for it")

        def lower(code: Code, instruction: Instruction) -> Term | None:
            name = _name_in(instruction)
            if query := _QUERIES.get(name.removeprefix("__spirv_").removeprefix("BuiltIn")):
                return answer(code, query).to(instruction.type)
            for pattern, rule in table:
                if isinstance(instruction, Call) and (match := pattern.fullmatch(name)):
                    return rule(Site(code, instruction, match, self.options.form))
            return None

        if any(word in symbol.name for symbol in module.symbols() for word in _SIGNS):
            rewrite(module, kernel, lower)


def _name_in(instruction: Instruction) -> str:
    """Of the function that it calls, or the variable of SPIR-V that it loads."""
    if isinstance(instruction, Call):
        return qualified_name(instruction.callee)
    root = address_root(instruction.pointer) if instruction.opcode == "load" else None
    return root.name if isinstance(root, GlobalRef) and root.name.startswith("__spirv_BuiltIn") else ""


def _answer(code: Code, query: str) -> Term:
    if query in ("id", "count"):
        return linear_id(code) if query == "id" else group_size(code)
    return code.int32(query != "lane")


@_TABLE.rule("sub_group_barrier")
def _barrier(site: Site) -> Term:
    return nothing(site.code)


@_TABLE.rule(r"(?:intel_)?sub_group_(?:reduce_\w+|scan_inclusive_\w+|broadcast|shuffle(?:_xor|_up|_down)?)")
@_TABLE.rule(r"__spirv_SubgroupShuffle(?:Xor|Down)?INTEL")
def _own_value(site: Site) -> Term:
    return site.arguments[0]


@_TABLE.rule(r"sub_group_(?:any|all)")
def _vote(site: Site) -> Term:
    return site.arguments[0].test("ne", 0).to(I32)


@_TABLE.rule(r"sub_group_scan_exclusive_(add|min|max)")
def _exclusive_scan(site: Site) -> Term:
    kind = "f" if is_float(site.type) else "u" if site.is_unsigned() else "s"
    return site.code.number(site.type, neutral(kind + site[1], site.type))


def _collective(site: Site, name: str) -> Term:
    """`name` is what follows `Group` or `GroupNonUniform`."""
    if operation := SPIRV_OPERATIONS.get(name) or SPIRV_OPERATIONS.get(f"{name}KHR"):
        is_exclusive = site.constant(1, 0) == _EXCLUSIVE_SCAN
        return site.code.number(site.type, neutral(operation, site.type)) if is_exclusive else site.arguments[2]
    if name == "Ballot":
        return site.code.join(site.type, [site.arguments[1].to(I32), *[site.code.int32(0)] * 3])
    return site.code.number(site.type, 1) if name in ("Elect", "AllEqual") else site.arguments[1]


_ON_VALUES = "Any|All|AllEqual|Elect|Ballot|Broadcast|BroadcastFirst|Shuffle|ShuffleXor|ShuffleUp|ShuffleDown"
_OPERATIONS = "|".join(f"{name.removesuffix('KHR')}(?:KHR)?" for name in SPIRV_OPERATIONS)


@_TABLE.rule(f"__spirv_Group(?:NonUniform)?({_OPERATIONS}|{_ON_VALUES})|__spirv_ControlBarrier")
def _spirv(site: Site) -> Term | None:
    if site.constant(0, 0) != SUB_GROUP_SCOPE:
        return None
    return _collective(site, site[1]) if site[1] else nothing(site.code)
