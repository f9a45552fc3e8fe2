"""Neither OpenCL C nor SPIR-V can allow contraction for one sum only, so the sums that allow it are fused here."""

from irpasses.ir import Function, Instruction, Module
from irpasses.ir.code import Code, Term, rewrite
from irpasses.targets.builtins.library import multiply_add


def contract(module: Module, kernel: Function) -> None:
    """%p = fmul contract %a, %b; %s = fadd contract %p, %c    =>    %s = fmuladd(%a, %b, %c)"""
    users = kernel.users()

    def fuse(code: Code, sum_: Instruction) -> Term | None:
        for side, product in enumerate(sum_.operands if _may_contract(sum_, "fadd", "fsub") else ()):
            if isinstance(product, Instruction) and _may_contract(product, "fmul") and len(users[product]) == 1:
                a, b, c = map(code.term, (*product.operands, sum_.operands[1 - side]))
                if sum_.opcode == "fadd":
                    return multiply_add(a, b, c)
                return multiply_add(-a, b, c) if side else multiply_add(a, b, -c)
        return None

    rewrite(module, kernel, fuse)


def _may_contract(instruction: Instruction, *opcodes: str) -> bool:
    return instruction.opcode in opcodes and ("contract" in instruction.flags or "fast" in instruction.flags)
