"""Generated kernels of nested branches and loops on data. Every schedule must give the bits of the plain one.

python -m tests.tuning.control_flow COUNT SEED
"""

from tests.tuning.index_patterns import main

UNIFORM = ["u > 11", "k & 1", "s > 2", "k == u % 3", "tile[u] > 50"]
DIVERGENT = [
    "in[l] > 50", "tile[l + k] > 20", "tile[l + u] > 96", "sum & 4", "sum % 5 == 0", "l & 1", "l < u", "l >= s",
    "own(it).at[3] > 40", "in[y] > 50",
]  # fmt: skip
STEPS = [
    "sum = sum * 5 + k;", "sum += (unsigned)tile[l + k];", "sum += (unsigned)tile[u + k];", "sum = sum / 3 + 77;",
    "sum += (unsigned)tile[sum % 200];", "sum ^= (unsigned)tile[2 * l % 200];", "sum += (unsigned)in[l + u];",
    "sum += (unsigned)tile[sycl::max<long>((long)l - u, 0)];", "written[l + u] = T((l + u) % 100);",
    "written[u] = T(u);", "written[sum % 200] = T(sum % 200 % 100);", "marks[l + k] = T((l + k) % 100);",
    "mine[k] = T(sum % 100);", "own(it).at[u] = T(sum % 100);", "sum += (unsigned)own(it).at[k];",
    "{ unsigned at = sum % 100 * 2; sum += (unsigned)tile[at] + 3 * (unsigned)tile[at + 1]; }",
]  # fmt: skip
UNDEFINED = [
    "sum += (unsigned)tile[far];", "sum += (unsigned)tile[far + l];", "written[far] = 1;", "written[l - far] = 1;",
    "written[l + 16 * u] = 111;", "sum += (unsigned)in[far];", "marks[far + l] = 1;", "mine[far] = 1;",
    "own(it).at[far] = 1;", "sum += u / (int)(far >> 40);", "sum += (unsigned)tile[l + (1 << (u + 32))];",
]  # fmt: skip
"""These stand under a condition that no item meets."""
LOOPS = [
    "k < u % 4",
    "k < 3",
    "k < (int)in[l] % 5",
    "k < 6 && sum % 7",
    "k < (int)(l % 4)",
    "k < 6 && tile[l + k] > 30",
]


def nested_statement(random, depth=3, in_loop=False):
    def block(in_loop=in_loop):
        return " ".join(nested_statement(random, depth - 1, in_loop) for _ in range(random.choice([1, 1, 2, 3])))

    condition = random.choice(random.choice([UNIFORM, DIVERGENT, DIVERGENT]))
    match random.choice(
        ["step", "step", "undefined", "jump", *["if", "if", "else", "switch", "for", "do"] * bool(depth)]
    ):
        case "step":
            return random.choice(STEPS)
        case "undefined":
            return f"if (tile[l] > 120) {{ {random.choice(UNDEFINED)} }}"
        case "jump":
            return f"if ({condition}) {random.choice(['break', 'break', 'continue'] * in_loop + ['return'])};"
        case "if":
            return f"if ({condition}) {{ {block()} }}"
        case "else":
            return f"if ({condition}) {{ {block()} }} else {{ {block()} }}"
        case "switch":
            selector = random.choice(["sum", "u", "l"])
            return f"switch ({selector} % 3) {{ case 0: {{ {block()} }} case 1: {{ {block()} }} }}"
        case "do":
            return f"{{ int k = 0; do {{ {block(in_loop=True)} }} while (++k, {random.choice(LOOPS)}); sum += k; }}"
    return f"for (int k = 0; {random.choice(LOOPS)}; ++k) {{ {block(in_loop=True)} }}"


def statement(random):
    return f"{{ int k = 1; {nested_statement(random)} }}"


if __name__ == "__main__":
    main(statement)
