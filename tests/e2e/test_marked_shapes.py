"""One hand-written kernel in the many shapes that marked IR can take, lowered and run."""

import random

import numpy as np
import pytest

import irpasses
from irpasses import pipeline
from irpasses.ir import llvm
from irpasses.passes import Options

CHOICES = {
    "pointer": ["ptr", "ptr addrspace(4)"],
    "closure": ["byval", "pointer", "none"],
    "variables": ["alloca", "global", "zeroed global"],
    "builtins": ["vector", "element", "call", "axis", "opencl"],
    "region": ["bare", "barriers", "loop", "item function only", "by name"],
    "group code": ["kernel", "function", "unmarked function"],
    "linkage": ["internal", "linkonce_odr", "dso_local", "weak_odr"],
    "attributes": ["", "noinline optnone", "alwaysinline", "convergent norecurse"],
    "convention": ["spir_func", ""],
    "triple": ["spir64-unknown-unknown", "spirv64", ""],
}
OPENCL_NAMES = {
    "LocalInvocationId": "get_local_id",
    "GlobalInvocationId": "get_global_id",
    "WorkgroupId": "get_group_id",
    "WorkgroupSize": "get_local_size",
}
GROUPS, SIZE = 3, 8


class Writer:
    """scale = group + 1; runs[group] += 1;
    items { tile[i] = i * scale; own = i + 100 }; scale += 10; items { out[id] = tile[7 - i] + own + scale }
    """

    def __init__(self, shape):
        self.shape, self.ptr = shape, shape["pointer"]
        self.top = {}
        self.captures = [(self.ptr, "%tile"), (self.ptr, "%scale"), (self.ptr, "%own"), ("ptr addrspace(1)", "%out")]
        each = ", ".join(f"{type_} {name}" for type_, name in self.captures)
        self.passed = {"byval": "ptr byval(%closure) %c", "pointer": f"{self.ptr} %c", "none": each}[shape["closure"]]

    def query(self, name, result):
        variable, axis, opencl = f"__spirv_BuiltIn{name}", f"__spirv_{name}_x", OPENCL_NAMES[name]
        spelling = self.shape["builtins"]
        if spelling in ("vector", "element"):
            self.top[variable] = f"@{variable} = external addrspace(1) constant <3 x i64>"
            if spelling == "element":
                return f"{result} = load i64, ptr addrspace(1) @{variable}"
            load = f"{result}.all = load <3 x i64>, ptr addrspace(1) @{variable}"
            return f"{load}\n{result} = extractelement <3 x i64> {result}.all, i32 0"
        base, code = {"call": (variable, "i"), "axis": (axis, "v"), "opencl": (opencl, "j")}[spelling]
        symbol = f"@_Z{len(base)}{base}{code}"
        self.top[symbol] = f"declare spir_func i64 {symbol}({'i32' * (code != 'v')})"
        return f"{result} = call spir_func i64 {symbol}({'i32 0' * (code != 'v')})"

    def function(self, name, parameters, marks, *body, linkage=None):
        head = f"define {linkage or self.shape['linkage']} {self.shape['convention']} void @{name}({parameters})"
        self.top[name] = "\n".join([f"{head} {self.shape['attributes']} {marks} {{", *body, "ret void", "}"])
        return f"call {self.shape['convention']} void @{name}({parameters})"

    def cast(self, result, source, space):
        source_type = f"ptr addrspace({space})" if space else "ptr"
        opcode = "bitcast" if source_type == self.ptr else "addrspacecast"
        return f"{result} = {opcode} {source_type} {source} to {self.ptr}"

    def variable(self, name, type_):
        # Only a generic pointer can lead to local memory.
        if self.shape["variables"] == "alloca" or self.ptr == "ptr":
            return f"%{name}.at = alloca {type_}\n" + self.cast(f"%{name}", f"%{name}.at", 0)
        value = "undef" if self.shape["variables"] == "global" else "zeroinitializer"
        self.top[name] = f"@{name} = internal addrspace(3) global {type_} {value}, align 4"
        return self.cast(f"%{name}", f"@{name}", 3)

    def region(self, name, *body):
        holder = "ptr" if self.shape["closure"] == "byval" else self.ptr
        unpack = [
            f"{field}.in = getelementptr %closure, {holder} %c, i32 0, i32 {k}\n"
            f"{field} = load {type_}, {holder} {field}.in"
            for k, (type_, field) in enumerate(self.captures * (self.shape["closure"] != "none"))
        ]
        kind, local_id = self.shape["region"], self.query("LocalInvocationId", "%i")
        if kind == "item function only":
            return self.function(name, self.passed, "!work_item_scope !{}", local_id, *unpack, *body)
        mark = "" if kind == "by name" else "!work_item_scope !{}"
        steps = [local_id, self.function(name, f"{self.passed}, i64 %i", mark, *unpack, *body)]
        if kind == "barriers":
            self.top["barrier"] = "declare spir_func void @_Z22__spirv_ControlBarrieriii(i32, i32, i32)"
            barrier = "call spir_func void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 272)"
            steps = [barrier, *steps, barrier]
        if kind == "loop":
            steps = [
                f"entry:\n{self.query('LocalInvocationId', '%first')}\n{self.query('WorkgroupSize', '%step')}",
                "br label %test\ntest:\n%i = phi i64 [%first, %entry], [%next, %body]",
                f"%more = icmp ult i64 %i, {SIZE}\nbr i1 %more, label %body, label %end",
                f"body:\n{steps[1]}\n%next = add i64 %i, %step\nbr label %test\nend:",
            ]
        if kind == "by name":
            symbol = f"_ZNK4sycl3_V15groupILi1EE22parallel_for_work_itemI{len(name)}{name}EEvT_"
            return self.function(symbol, self.passed, "", *steps)
        return self.function(f"for_each_{name}", self.passed, f"{mark} !parallel_for_work_item !{{}}", *steps)

    def text(self):
        ptr = self.ptr
        fill = self.region(
            "fill",
            f"%n = trunc i64 %i to i32\n%s = load i32, {ptr} %scale\n%v = mul i32 %n, %s",
            f"%p = getelementptr i32, {ptr} %tile, i64 %i\nstore i32 %v, {ptr} %p",
            f"%o = add i32 %n, 100\nstore i32 %o, {ptr} %own",
        )
        drain = self.region(
            "drain",
            f"%j = sub i64 {SIZE - 1}, %i\n%p = getelementptr i32, {ptr} %tile, i64 %j\n%t = load i32, {ptr} %p",
            f"%s = load i32, {ptr} %scale\n%o = load i32, {ptr} %own\n%a = add i32 %t, %s\n%b = add i32 %a, %o",
            self.query("GlobalInvocationId", "%id"),
            "%q = getelementptr i32, ptr addrspace(1) %out, i64 %id\nstore i32 %b, ptr addrspace(1) %q",
        )
        pack = [
            f"{field}.in = getelementptr %closure, ptr %c.at, i32 0, i32 {k}\nstore {type_} {field}, ptr {field}.in"
            for k, (type_, field) in enumerate(self.captures)
        ]
        body = [
            "%c.at = alloca %closure\n%own.at = alloca i32, !work_item_scope !{}",
            self.variable("tile", f"[{SIZE} x i32]"),
            self.variable("scale", "i32"),
            self.cast("%own", "%own.at", 0),
            "%c = bitcast ptr %c.at to ptr" if self.shape["closure"] == "byval" else self.cast("%c", "%c.at", 0),
            *pack,
            self.query("WorkgroupId", "%group"),
            f"%g = trunc i64 %group to i32\n%first = add i32 %g, 1\nstore i32 %first, {ptr} %scale",
            "%r = getelementptr i32, ptr addrspace(1) %runs, i64 %group",
            "atomicrmw add ptr addrspace(1) %r, i32 1 monotonic",
            fill,
            f"%old = load i32, {ptr} %scale\n%new = add i32 %old, 10\nstore i32 %new, {ptr} %scale",
            drain,
        ]
        parameters, mark = "ptr addrspace(1) %out, ptr addrspace(1) %runs", "!work_group_scope !{}"
        where = self.shape["group code"]
        if where != "kernel":
            is_marked = where == "function" or self.shape["region"] == "item function only"
            body, mark = [self.function("group_code", parameters, mark * is_marked, *body)], ""
        return "\n".join(
            [
                f'target triple = "{self.shape["triple"]}"',
                f"%closure = type {{ {', '.join(type_ for type_, _ in self.captures)} }}",
                *self.top.values(),
                f"define spir_kernel void @shaped({parameters}) {mark} {{",
                *body,
                "ret void\n}",
            ]
        )


def shape_of(seed):
    rng = random.Random(seed)
    return {key: rng.choice(values) for key, values in CHOICES.items()}


def lowered(text, device):
    module = llvm.read(text)
    pipeline.run(module, Options(device=device))
    return llvm.to_text(module)


@pytest.mark.parametrize("seed", range(24))
def test_marked_shape(seed, tmp_path):
    shape, device = shape_of(seed), ["any", "cpu"][seed % 2]
    text = lowered(Writer(shape).text(), device)
    assert lowered(text, device) == text, shape
    if device == "any":
        # A `scale` that comes in local memory stays there, and its second store needs a barrier on both sides.
        is_local = shape["variables"] != "alloca" and shape["pointer"] != "ptr"
        assert text.count("void @_Z22__spirv_ControlBarrieriii(i32 2") in ((1, 2, 3) if is_local else (1, 2)), shape
    (tmp_path / "shaped.ll").write_text(text)
    out, runs = np.zeros((GROUPS, SIZE), np.int32), np.zeros(GROUPS, np.int32)
    irpasses.build(tmp_path / "shaped.ll").shaped(out, runs, groups=GROUPS, group_size=SIZE)
    scale, item = np.arange(GROUPS)[:, None] + 1, np.arange(SIZE)
    assert (out == (SIZE - 1 - item) * scale + item + 100 + scale + 10).all(), shape
    assert (runs == 1).all(), shape
