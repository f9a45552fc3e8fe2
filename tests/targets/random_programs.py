"""Seeded random kernels. What they must give is what LLVM's own x86 back end makes of the same IR."""

import ctypes
import random
from typing import NamedTuple

import llvmlite.binding as binding
import numpy as np
from device_case import HEADER, Case, Launch

ITEMS, INPUTS, OUTPUTS = 16, 64, 256
WIDTHS = (1, 5, 8, 8, 16, 16, 24, 32, 32, 32, 32, 33, 64, 64, 64, 65, 128)
FLOATS = {"half": 16, "float": 32, "double": 64}
INTEGER_TESTS = ("eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge")
FLOAT_TESTS = ("oeq", "one", "olt", "ole", "ogt", "oge", "ord", "ueq", "une", "ult", "ule", "ugt", "uge", "uno")
EDGES = [0, 1, 2, -1, -2, 127, 128, 255, 32767, 32768, 65535, 2**31 - 1, 2**31, 2**32 - 1, 2**63 - 1, 2**63]
FLOAT_EDGES = [0.0, -0.0, 0.5, 1.5, 2.5, -1.0, 65504.0, 65520.0, 6e-8, 2.0**31, -(2.0**63), np.inf, -np.inf, np.nan]


class Kind(NamedTuple):
    scalar: str
    lanes: int = 0

    def __str__(self):
        return f"<{self.lanes} x {self.scalar}>" if self.lanes else self.scalar

    @property
    def bits(self):
        return FLOATS.get(self.scalar) or int(self.scalar[1:])

    @property
    def suffix(self):
        return f"v{self.lanes}" * bool(self.lanes) + ("f" if self.scalar in FLOATS else "i") + str(self.bits)

    def of(self, scalar):
        return Kind(scalar, self.lanes)

    def splat(self, text):
        return f"splat ({self.scalar} {text})" if self.lanes else str(text)


class Writer:
    """Grows expression trees from the result down, so most values have one use, and some are shared."""

    def __init__(self, seed):
        self.random, self.lines, self.made, self.outputs = random.Random(seed), [], {}, 0

    def emit(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def intrinsic(self, name, kind, *operands, result=None, extra=""):
        arguments = ", ".join(f"{kind} {operand}" for operand in operands) + extra
        overloads = f"{result.suffix}.{kind.suffix}" if result else kind.suffix
        return self.emit(f"call {result or kind} @llvm.{name}.{overloads}({arguments})")

    def any_kind(self, lanes, floats=True):
        widths = [width for width in WIDTHS if width <= 64 or not lanes]
        if floats and self.random.random() < 0.3:
            return Kind(self.random.choice(["half", "float", "float", "double"]), lanes)
        return Kind(f"i{self.random.choice(widths)}", lanes)

    def any_lanes(self):
        return self.random.choice([0, 0, 0, 0, 0, 2, 3, 4, 4, 5, 8, 16])

    def value(self, kind, depth):
        if self.made.get(kind) and self.random.random() < 0.15:
            return self.random.choice(self.made[kind])
        if depth <= 0:
            return self.leaf(kind)
        rules = [self.choice, self.lane_move]
        rules += [self.real, self.real, self.to_real] if kind.scalar in FLOATS else [self.whole] * 3 + [self.to_whole]
        rules += [self.comparison] * 8 * (kind.bits == 1)
        result = self.random.choice(rules)(kind, depth - 1)
        self.made.setdefault(kind, []).append(result)
        return result

    def leaf(self, kind):
        if kind.scalar not in FLOATS and kind.bits > 1 and self.random.random() < 0.2:
            number = self.random.choice(EDGES) % 2**kind.bits
            return kind.splat(number - 2**kind.bits * (number >> kind.bits - 1))
        stored = kind.of("double" if kind.scalar in FLOATS else "i128" if kind.bits > 64 else "i64")
        slot = self.random.randrange(INPUTS // 2 - 16) + INPUTS // 2 * (kind.scalar in FLOATS)
        address = self.emit(f"getelementptr i64, ptr addrspace(1) %in, i64 {slot}")
        loaded = self.emit(f"load {stored}, ptr addrspace(1) {address}, align 8")
        if kind.lanes and kind.bits == 64 and self.random.random() < 0.3:
            mask, next_ = self.leaf(kind.of("i1")), self.emit(f"getelementptr i64, ptr addrspace(1) {address}, i64 1")
            operands = f"ptr addrspace(1) align 8 {next_}, {kind.of('i1')} {mask}, {kind} {loaded}"
            return self.emit(f"call {kind} @llvm.masked.load.{kind.suffix}.p1({operands})")
        if kind.scalar == "half":  # x86 has no instruction for it in one step
            stored, loaded = kind.of("float"), self.emit(f"fptrunc {stored} {loaded} to {kind.of('float')}")
        narrowing = "fptrunc" if kind.scalar in FLOATS else "trunc"
        return loaded if stored == kind else self.emit(f"{narrowing} {stored} {loaded} to {kind}")

    def whole(self, kind, depth):
        operations = ["add", "sub", "mul", "and", "or", "xor"]
        if kind.bits > 1:
            operations += ["shl", "lshr", "ashr"]
        if 1 < kind.bits <= 64:
            operations += [
                "udiv",
                "sdiv",
                "urem",
                "srem",
                "smin",
                "umax",
                "abs",
                "ctpop",
                "ctlz",
                "cttz",
                "fshl",
                "fshr",
            ]
        if kind.bits in (8, 16, 32, 64):
            operations += ["sadd.sat", "usub.sat", "overflow", "bswap" if kind.bits > 8 else "bitreverse"]
        name, a = self.random.choice(operations), self.value(kind, depth)
        if name in ("abs", "ctlz", "cttz", "ctpop", "bswap", "bitreverse"):
            return self.intrinsic(name, kind, a, extra=", i1 false" * (name in ("abs", "ctlz", "cttz")))
        b = self.value(kind, depth)
        if name in ("smin", "umax", "sadd.sat", "usub.sat", "fshl", "fshr"):
            return self.intrinsic(name, kind, a, b, *[self.value(kind, 0)] * name.startswith("fsh"))
        if name == "overflow":
            pair, name = (
                f"{{{kind}, {kind.of('i1')}}}",
                self.random.choice("su") + self.random.choice(["add", "sub", "mul"]),
            )
            both = self.emit(f"call {pair} @llvm.{name}.with.overflow.{kind.suffix}({kind} {a}, {kind} {b})")
            result, overflow = (self.emit(f"extractvalue {pair} {both}, {index}") for index in (0, 1))
            return self.emit(f"select {kind.of('i1')} {overflow}, {kind} {a}, {kind} {result}")
        if name in ("shl", "lshr", "ashr"):
            b = self.emit(f"and {kind} {b}, {kind.splat(2 ** (kind.bits.bit_length() - 1) - 1)}")
        elif name[1:] in ("div", "rem"):  # by neither 0 nor -1
            b = self.emit(f"or {kind} {self.emit(f'and {kind} {b}, {kind.splat(-2)}')}, {kind.splat(2)}")
        return self.emit(f"{name} {kind} {a}, {b}")

    def real(self, kind, depth):
        name = self.random.choice(["fadd", "fsub", "fmul", "fadd", "fmul", "fneg", "fabs", "floor", "rint", "maximum"])
        if name in ("fneg", "fabs", "floor", "rint"):
            a = self.value(kind, depth)
            return self.emit(f"fneg {kind} {a}") if name == "fneg" else self.intrinsic(name, kind, a)
        a, b = self.value(kind, depth), self.value(kind, depth)
        return self.intrinsic(name, kind, a, b) if name == "maximum" else self.emit(f"{name} {kind} {a}, {b}")

    def to_real(self, kind, depth):
        source = self.any_kind(kind.lanes)
        if source == kind or source.bits > 64 or (kind.bits == 16 and source.scalar == "double"):
            return self.real(kind, depth)
        resizing = "fpext" if source.bits < kind.bits else "fptrunc"
        opcode = resizing if source.scalar in FLOATS else self.random.choice(["sitofp", "uitofp"])
        return self.emit(f"{opcode} {source} {self.value(source, depth)} to {kind}")

    def to_whole(self, kind, depth):
        source = self.any_kind(kind.lanes, floats=kind.bits in (8, 16, 32, 64))
        if source.scalar in FLOATS:
            return self.intrinsic(
                f"fpto{self.random.choice('su')}i.sat", source, self.value(source, depth), result=kind
            )
        total = kind.bits * max(kind.lanes, 1)
        shapes = [Kind(f"i{total // n}", n * (n > 1)) for n in (1, 2, 3, 4, 8, 16) if total % n == 0]
        shapes = [shape for shape in shapes if shape != kind and shape.bits in (1, 8, 16, 32, 64)]
        if source == kind or (shapes and kind.bits in (1, 8, 16, 24, 32, 64) and self.random.random() < 0.3):
            source = self.random.choice(shapes or [kind])
            return self.emit(f"bitcast {source} {self.value(source, depth)} to {kind}")
        opcode = "trunc" if source.bits > kind.bits else self.random.choice(["sext", "zext"])
        return self.emit(f"{opcode} {source} {self.value(source, depth)} to {kind}")

    def comparison(self, kind, depth):
        source = self.any_kind(kind.lanes)
        opcode, tests = ("fcmp", FLOAT_TESTS) if source.scalar in FLOATS else ("icmp", INTEGER_TESTS)
        a, b = self.value(source, depth), self.value(source, depth)
        if opcode == "fcmp" and self.random.random() < 0.3:
            classes = self.random.randrange(256) * 4 + self.random.choice([0, 3])
            return self.emit(f"call {kind} @llvm.is.fpclass.{source.suffix}({source} {a}, i32 {classes})")
        return self.emit(f"{opcode} {self.random.choice(tests)} {source} {a}, {b}")

    def choice(self, kind, depth):
        mask = Kind("i1", self.random.choice([0, kind.lanes, kind.lanes]))
        condition, a, b = self.value(mask, depth), self.value(kind, depth), self.value(kind, depth - 1)
        return self.emit(f"select {mask} {condition}, {kind} {a}, {kind} {b}")

    def lane_move(self, kind, depth):
        source = Kind(kind.scalar, self.any_lanes() or 4)
        if kind.bits > 64:
            return self.whole(kind, depth)
        index = self.emit(f"urem i32 {self.value(Kind('i32'), 0)}, {kind.lanes or source.lanes}")
        index = self.random.choice([index, 0, 1])
        if not kind.lanes and kind.scalar not in FLOATS and self.random.random() < 0.3:
            name = f"llvm.vector.reduce.{self.random.choice(['add', 'xor', 'umin', 'smax'])}.{source.suffix}"
            return self.emit(f"call {kind} @{name}({source} {self.value(source, depth)})")
        if not kind.lanes:
            return self.emit(f"extractelement {source} {self.value(source, depth)}, i32 {index}")
        if self.random.random() < 0.5:
            whole, part = self.value(kind, depth), self.value(Kind(kind.scalar), depth)
            return self.emit(f"insertelement {kind} {whole}, {kind.scalar} {part}, i32 {index}")
        a, b = self.value(source, depth), self.value(source, depth - 1)
        mask = ", ".join(f"i32 {self.random.randrange(2 * source.lanes)}" for _ in range(kind.lanes))
        return self.emit(f"shufflevector {source} {a}, {source} {b}, <{kind.lanes} x i32> <{mask}>")

    def output(self, kind, value):
        if kind.scalar in FLOATS:  # which NaN it is, is not defined
            is_nan = self.emit(f"fcmp uno {kind} {value}, {value}")
            bits = self.emit(f"bitcast {kind} {value} to {(kind := kind.of(f'i{kind.bits}'))}")
            value = self.emit(f"select {kind.of('i1')} {is_nan}, {kind} {kind.splat(-1)}, {kind} {bits}")
        stored = kind.of("i128" if kind.bits > 64 else "i64")
        value = value if stored == kind else self.emit(f"zext {kind} {value} to {stored}")
        address = self.emit(f"getelementptr i64, ptr addrspace(1) %out, i64 {self.outputs}")
        self.lines.append(f"store {stored} {value}, ptr addrspace(1) {address}, align 8")
        self.outputs += max(kind.lanes, 2)

    def arithmetic(self, results=8):
        for _ in range(results):
            kind = self.any_kind(self.any_lanes())
            self.output(kind, self.value(kind, 3))
        return "\n".join([*self.lines, "ret void"])

    def control_flow(self, blocks=9):
        """Blocks that jump anywhere, so loops have several entries, and that permute variables."""
        word, variables = Kind("i32"), ["%a", "%b", "%c", "%d"]
        self.lines += [f"{name} = alloca i32" for name in (*variables, "%fuel")]
        self.lines += [f"store i32 {self.leaf(word)}, ptr {name}" for name in variables]
        self.lines += ["store i32 40, ptr %fuel", "br label %b0"]
        for block in range(blocks):
            self.lines.append(f"b{block}:")
            values = [self.emit(f"load i32, ptr {name}") for name in variables]
            self.random.shuffle(values)
            values[0] = self.emit(f"add i32 {self.emit(f'mul i32 {values[0]}, {2 * block + 3}')}, {values[1]}")
            self.lines += [f"store i32 {value}, ptr {name}" for value, name in zip(values, variables, strict=True)]
            self.output(word, values[2])
            fuel = self.emit(f"sub i32 {self.emit('load i32, ptr %fuel')}, 1")
            self.lines.append(f"store i32 {fuel}, ptr %fuel")
            targets = [self.random.choice([block + 1, self.random.randrange(blocks + 1)]) for _ in range(3)]
            if min(targets) <= block:
                self.lines += [
                    f"br i1 {self.emit(f'icmp slt i32 {fuel}, 0')}, label %b{blocks}, label %on{block}",
                    f"on{block}:",
                ]
            selector = self.emit(f"lshr i32 {values[0]}, 30")
            if self.random.random() < 0.3:
                cases = " ".join(f"i32 {number}, label %b{target}" for number, target in enumerate(targets))
                self.lines.append(f"switch i32 {selector}, label %b{block + 1} [ {cases} ]")
            else:
                self.lines.append(
                    f"br i1 {self.emit(f'icmp ult i32 {selector}, 2')}, label %b{targets[0]}, label %b{block + 1}"
                )
        self.lines.append(f"b{blocks}:")
        for name in variables:
            self.output(word, self.emit(f"load i32, ptr {name}"))
        return "\n".join([*self.lines, "ret void"])


def _inputs(seed):
    rng, shape = np.random.default_rng(seed), (ITEMS, INPUTS // 2)
    edges = np.array([edge % 2**64 for edge in EDGES], np.uint64)
    wholes = np.where(rng.random(shape) < 0.3, rng.choice(edges, shape), rng.integers(0, 2**64, shape, np.uint64))
    reals = rng.normal(size=shape).astype(np.float32) * 10.0 ** rng.integers(-2, 5, shape)
    reals = np.where(rng.random(shape) < 0.2, rng.choice(FLOAT_EDGES, shape), reals.astype(np.float32))
    return np.hstack([wholes, reals.view(np.uint64)])


def _on_host(functions, names, inputs):
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    features = binding.get_host_cpu_features().flatten()
    machine = binding.Target.from_default_triple().create_target_machine(features=features, opt=0)
    engine = binding.create_mcjit_compiler(binding.parse_assembly(functions), machine)
    engine.finalize_object()
    results = np.zeros((len(names), ITEMS, OUTPUTS), np.uint64)
    for name, rows in zip(names, results, strict=True):
        function = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)(engine.get_function_address(f"{name}.item"))
        for source, row in zip(inputs, rows, strict=True):
            function(source.ctypes.data, row.ctypes.data)
    return results


def random_case(write, seeds):
    """Kernels of even seeds are flat and reach the emitter as written. LLVM tidies the others."""
    inputs, functions, kernels = _inputs(seeds[0]), "", ""
    for seed in seeds:
        body = write(Writer(seed))
        functions += f"define void @seed{seed}.item(ptr addrspace(1) %in, ptr addrspace(1) %out) {{\n{body}\n}}\n"
        call = f"call void @seed{seed}.item(ptr addrspace(1) %in, ptr addrspace(1) %out)\nret void"
        kernels += f"""define spir_kernel void @seed{seed}(ptr addrspace(1) %inputs, ptr addrspace(1) %outputs) {{
          %i = call spir_func i64 @_Z13get_global_idj(i32 0)
          %in = getelementptr [{INPUTS} x i64], ptr addrspace(1) %inputs, i64 %i
          %out = getelementptr [{OUTPUTS} x i64], ptr addrspace(1) %outputs, i64 %i
          {call if seed % 2 else body}
        }}\n"""
    names = [f"seed{seed}" for seed in seeds]
    results = zip(names, _on_host(functions, names, inputs), strict=True)
    launches = [Launch(name, [inputs, np.zeros_like(result)], {1: result}, ITEMS) for name, result in results]
    return Case(HEADER + functions + kernels, launches)
