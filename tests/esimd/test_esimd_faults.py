"""Faults that are easiest to state in IR, each beside a twin that is accepted."""

import pytest

from irpasses import pipeline
from irpasses.errors import LoweringError
from irpasses.ir import llvm
from irpasses.passes import Options

WRITE = "store <8 x i32> splat (i32 1), ptr @pin"


def source(body=WRITE, rest="", offset=2560, pin="global { <8 x i32> } zeroinitializer", parameters="", marked=True):
    return f"""
    target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
    target triple = "spir64-unknown-unknown"
    @pin = {pin} "genx_volatile" "genx_byte_offset"="{offset}"
    define spir_kernel void @kernel({parameters}) {"!sycl_explicit_simd !{}" * marked} {{
      {body}
      ret void
    }}
    {rest}
    """


def helper(attributes="", body=WRITE, name="helper"):
    return f"define void @{name}(ptr %p) {attributes} {{\n{body}\nret void\n}}\n"


def pointers(count):
    return ", ".join(["ptr addrspace(1)"] * count)


def lower(gpu="tgllp", **parts):
    module = llvm.read(source(**parts))
    pipeline.run(module, Options(gpu=gpu))
    return llvm.to_text(module)


CALL, PASS = "call void @helper(ptr null)", "call void @helper(ptr @pin)"
THROUGH = "store <8 x i32> splat (i32 1), ptr %p"
ASKS_FOR_ID = WRITE + "\n%id = call spir_func i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 0)"
ID = "declare spir_func i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32)"
FILL = "call void @llvm.memset.p0.i64(ptr @pin, i8 1, i64 {}, i1 false)"
DOUBLING = "".join(
    helper(body=f"call void @f{level + 1}(ptr %p)\n" * 2, name=f"f{level}") for level in range(40)
) + helper(body=THROUGH, name="f40")

# name: (what the message says, the fault, what differs in its twin)
FAULTS = {
    "fourth argument": (
        "arguments of kernel 'kernel'",
        {"offset": 96, "parameters": pointers(4)},
        {"parameters": pointers(3)},
    ),
    "argument of another kernel": (
        "arguments of kernel 'wide'",
        {"offset": 512, "rest": "define spir_kernel void @wide(ptr byval([64 x i64])) { ret void }"},
        {"offset": 608},
    ),
    "hidden argument": (
        "arguments",
        {"offset": 96, "parameters": pointers(3), "body": ASKS_FOR_ID, "rest": ID},
        {"body": WRITE},
    ),
    "argument on pvc": ("r0-r2", {"offset": 128, "gpu": "pvc"}, {"gpu": "tgllp"}),
    "misaligned on pvc": ("multiple of 64", {"offset": 2592, "gpu": "pvc"}, {"gpu": "tgllp"}),
    "just past the end": ("does not fit", {"offset": 4096}, {"offset": 4064}),
    "wraps at 32 bits": ("does not fit", {"offset": 2**32 + 2560}, {"offset": 2560}),
    "wraps at 64 bits": ("does not fit", {"offset": 2**64 - 32}, {"offset": 2560}),
    "larger than the file": (
        "does not fit",
        {"offset": 0, "pin": "global <2048 x i32> zeroinitializer"},
        {"gpu": "pvc"},
    ),
    "unused and misaligned": ("no multiple", {"offset": 2562, "body": ""}, {"offset": 2560}),
    "negative": ("negative", {"offset": -32}, {"offset": 0}),
    "not a number": ("has the offset r80", {"offset": "r80"}, {"offset": 2560}),
    "extern": ("only declared", {"pin": "external global <8 x i32>"}, {"pin": "global <8 x i32> undef"}),
    "initializer": (
        "initializer",
        {"pin": "global <8 x i32> splat (i32 1)"},
        {"pin": "global <8 x i32> splat (i32 0)"},
    ),
    "negative zero": (
        "initializer",
        {"pin": "global <8 x float> splat (float -0.0)"},
        {"pin": "global <8 x float> poison"},
    ),
    "constructor": (
        "initializer",
        {
            "rest": helper()
            + "@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}]"
            + " [{i32, ptr, ptr} {i32 0, ptr @helper, ptr null}]"
        },
        {"rest": helper()},
    ),
    "wrapped scalar": ("a scalar", {"pin": "global { i256 } zeroinitializer"}, {"pin": "global { <4 x i64> } undef"}),
    "two vectors": ("not one vector", {"pin": "global [2 x <8 x i32>] undef"}, {"pin": "global [1 x <8 x i32>] undef"}),
    "ordinary kernel": ("not an ESIMD kernel", {"marked": False}, {"marked": True}),
    "hierarchical kernel": (
        "is hierarchical",
        {"body": CALL, "rest": helper("!work_group_scope !{}")},
        {"rest": helper()},
    ),
    "stack call": ("VCStackCall", {"body": CALL, "rest": helper('"VCStackCall"')}, {"rest": helper("noinline")}),
    "below a stack call": (
        "VCStackCall",
        {"body": CALL, "rest": helper('"VCStackCall"', "call void @leaf(ptr %p)") + helper(name="leaf")},
        {"body": f"{WRITE}\n{CALL}", "rest": helper('"VCStackCall"', "")},
    ),
    "passed to a stack call": (
        "VCStackCall",
        {"body": PASS, "rest": helper('"VCStackCall"', THROUGH)},
        {"rest": helper("noinline optnone", THROUGH)},
    ),
    "recursion": (
        "recursive",
        {"body": CALL, "rest": helper(body=f"{WRITE}\n{CALL}")},
        {"body": f"{WRITE}\n{CALL}", "rest": helper(body=CALL)},
    ),
    "passed to recursion": (
        "recursive",
        {"body": PASS, "rest": helper(body="call void @helper(ptr %p)")},
        {"rest": helper(body=THROUGH)},
    ),
    "address-taken user": (
        "address is taken",
        {"parameters": "ptr %out", "body": "store ptr @helper, ptr %out", "rest": helper()},
        {"body": CALL},
    ),
    "indirect call": (
        "through a pointer",
        {"parameters": "ptr %f", "body": "call void %f(ptr @pin)"},
        {"body": f"{WRITE}\ncall void %f(ptr null)"},
    ),
    "address as a number": (
        "into a number",
        {"parameters": "ptr %out", "body": "store i64 ptrtoint (ptr @pin to i64), ptr %out"},
        {"body": WRITE},
    ),
    "address in memory": (
        "stored in memory",
        {"parameters": "ptr %out", "body": "store ptr @pin, ptr %out"},
        {"body": f"%m = alloca ptr\nstore ptr @pin, ptr %m\n%p = load ptr, ptr %m\n{THROUGH}"},
    ),
    "address in a global": (
        "stored in 'table'",
        {"rest": "@table = global ptr @pin"},
        {"rest": "@table = internal global ptr @pin"},
    ),
    "atomic": (
        "atomically",
        {"body": "atomicrmw add ptr @pin, i32 1 monotonic"},
        {"body": "store volatile i32 1, ptr @pin"},
    ),
    "variable length": (
        "not a constant",
        {"parameters": "i64 %n", "body": FILL.format("%n")},
        {"body": FILL.format(7)},
    ),
    "long fill": ("too small", {"body": FILL.format(2**40)}, {"body": FILL.format(32)}),
    "before the start": (
        "out of bounds",
        {"body": "store i8 1, ptr getelementptr (i8, ptr @pin, i64 -1)"},
        {"body": "store i8 1, ptr getelementptr (i8, ptr @pin, i64 31)"},
    ),
}


@pytest.mark.parametrize("name", FAULTS)
def test_refused(name):
    said, fault, _ = FAULTS[name]
    with pytest.raises(LoweringError) as refusal:
        lower(**fault)
    assert said in refusal.value.cause
    assert "'pin'" in refusal.value.cause


@pytest.mark.parametrize("name", FAULTS)
def test_twin_is_accepted(name):
    _, fault, change = FAULTS[name]
    twin = fault | change
    text = lower(**twin)
    assert '"VCVolatile"' in text
    assert ("call void @llvm.genx.vstore" in text) == (twin.get("body") != "")


def test_runaway_inlining_is_refused():
    with pytest.raises(LoweringError, match="4,000,000 instructions"):
        lower(body="call void @f0(ptr @pin)", rest=DOUBLING)
