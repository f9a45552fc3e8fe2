"""Programs whose items pass values through group arrays at indices that follow from their ids.

A GPU's tuning keeps such arrays in registers. The main grammar seldom gets that far, since its indices depend on data.
"""

from math import gcd

from .text import optional

_TYPES = ("unsigned", "unsigned", "int", "float", "double", "unsigned char", "short", "size_t")
_ARRAYS = ("s", "t")


def exchanging_body(random, shape):
    return _Writer(random, shape).body()


class _Writer:
    def __init__(self, random, shape):
        self.random, self.pick, self.shape = random, random.choice, shape
        self.items, self.length = shape.items, shape.items * self.pick((1, 1, 2))
        self.types = {name: self.pick(_TYPES) for name in _ARRAYS}
        self.counters = []

    def body(self):
        arrays = "".join(f"{self.types[name]} {name}[{self.length}];\n" for name in _ARRAYS)
        shift = self.pick((0, 0, 1))
        fill = f"s[i] = a[i + {shift}] & 127; t[i] = b[i] & 127;"
        report = f"out[i] = unsigned(s[i]) + 128 * unsigned(t[{self.index('i')}]) + 16384 * own(it);"
        return (
            f"{arrays}sycl::private_memory<unsigned, {self.shape.dimensions}> own(g);\n"
            + self.region(f"own(it) = l; {self.for_each(fill)}")
            + self.statements(self.random.randint(1, 4))
            + self.region(self.for_each(report))
        )

    def region(self, body):
        head = f"[&](sycl::h_item<{self.shape.dimensions}> it)"
        linear = "0"
        for dimension, size in enumerate(self.shape.group_size):
            linear = f"({linear} * {size} + it.get_local_id({dimension}))"
        return f"g.parallel_for_work_item({head} {{ const {self.pick(('int', 'unsigned'))} l = {linear}; {body} }});\n"

    def for_each(self, statement):
        return f"for (int i = l; i < {self.length}; i += {self.items}) {{ {statement} }}"

    def statements(self, count):
        plain = (self.update, self.update, self.staged, self.swap, self.tree, self.broadcast, self.walk, self.spill)
        kinds = (*plain, self.alternate, self.loop, self.loop)
        return "".join(optional(self.pick(kinds[: -2 if self.counters[1:] else None])()) for _ in range(count))

    def index(self, own="l"):
        """No two items get the same."""
        step = self.pick([*self.counters, 1, 1, 2, 3, self.random.randrange(self.length)])
        factor = self.pick([k for k in (2, 3, 5, 7, 11, self.length - 1) if gcd(k, self.length) == 1])
        low = self.length & -self.length
        forms = (
            own,
            own,
            f"({own} + {step}) % {self.length}",
            f"{self.length - 1} - {own}",
            f"{own} ^ ({step} & {low - 1})",
        )
        return self.pick([*forms, f"{own} * {factor} % {self.length}"])

    def read(self, name):
        shared = ("l / 2", "l & ~3", f"{self.random.randrange(self.length)}", f"own(it) % {self.length}")
        element = f"unsigned({name}[{self.pick(shared) if self.random.random() < 0.2 else self.index()}])"
        edge = self.pick([*self.counters, 1, 2])
        return self.pick([element] * 3 + [f"(l >= {edge} ? unsigned({name}[l - {edge}]) : 5u)"])

    def value(self, name):
        return f"({self.read(name)} * 3 + {self.pick((self.read(name), 'own(it)', 'u', 'a[l]'))} & 127)"

    def condition(self):
        known = (
            f"l < {self.random.randrange(self.items + 1)}",
            "l % 3",
            "l & 1",
            *(f"l >= {c}" for c in self.counters),
        )
        test = self.pick((*known, "own(it) & 2", "int(l) < 7 * n", "u & 1", "g.get_group_linear_id() % 3", *[""] * 6))
        return test and f"if ({test}) "

    def update(self):
        to, source = self.random.sample(_ARRAYS, 2)
        return self.region(f"{self.condition()}{to}[{self.index()}] = {self.value(source)};")

    def staged(self):
        name = self.pick(_ARRAYS)
        return self.region(f"{self.condition()}own(it) = {self.value(name)};") + self.region(
            f"{self.condition()}{name}[{self.index()}] = own(it) & 127;"
        )

    def swap(self):
        name, stride = self.pick(_ARRAYS), self.pick((1, 2, 4, 8, 16))
        pair = f"auto &x = {name}[low], &y = {name}[low + {stride}]; auto p = x, q = y;"
        swaps = f"(p {self.pick(('<', '>', '<=', '>='))} q) == !(low & {self.pick((0, 1, 2 * stride, 4 * stride))})"
        order = self.pick((f"if ({swaps}) x = q, y = p;", f"bool c = {swaps}; x = c ? q : p; y = c ? p : q;"))
        low = f"const int low = 2 * l - l % {stride};"
        return self.region(f"{low} if (low + {stride} < {self.length}) {{ {pair} {order} }}")

    def tree(self):
        name = self.pick(_ARRAYS)
        add = f"if (l < h) {name}[l] = unsigned({name}[l] + {name}[l + h]) & 127;"
        return f"for (int h = {self.length // 2}; h; h /= 2) {self.region(add)}"

    def broadcast(self):
        (to, source), place = self.random.sample(_ARRAYS, 2), self.random.randrange(self.length)
        use = self.pick((self.region("own(it) += top;"), f"{to}[{place}] = top;\n", f"if (top & 1) {self.update()}"))
        return f"{{ unsigned top = {source}[{self.random.randrange(self.length)}];\n{use}}}\n"

    def walk(self):
        """All items that enter the loop leave it together, unless data stops one."""
        end = self.pick(("u % 11", "u % 7", "n", "g.get_group_linear_id() % 3 * 3"))
        term = self.pick(("a[2 * l + k]", "a[l + k] * k", f"unsigned({self.pick(_ARRAYS)}[k % {self.length}]) + a[k]"))
        stop = self.pick(("", "", "if (k == u % 5) break;", "if (own(it) % 8 == 1) break;"))
        return self.region(f"{self.condition()}for (int k = 0; k < int({end}); ++k) {{ own(it) += {term}; {stop} }}")

    def spill(self):
        """Neighbouring stores, with loads between them."""
        name = self.pick(_ARRAYS)
        value = self.pick((self.read(name), f"unsigned({name}[own(it) % {self.length}])", "b[2 * l + 1 - k] + 1"))
        stores = self.region(f"{self.condition()}for (int k = 0; k < 2; ++k) b[2 * l + k] = {value} + k;")
        return stores + self.region("own(it) += b[l];")

    def alternate(self):
        """Two buffers take turns, for a number of rounds that is not known."""
        type_, first, rounds = (
            self.pick(_TYPES),
            self.pick((0, 0, 1)),
            self.pick(("u % 5", "u % 4", "g.get_group_linear_id()")),
        )
        now, last, step = self.pick(
            (
                ("w % 2", f"({first} + rounds) % 2", ""),
                ("w & 1", f"(rounds & 1) ^ {first}", ""),
                ("side", "side", ", side = 1 - side"),
                ("side", "side ? 1 : 0", ", side ^= 1"),
            )
        )
        value = f"({self.read(f'pair[{now}]')} * 3 + {self.pick(('own(it)', 'w', '(l + w) % 2'))} & 127)"
        counter = self.pick(("int", "size_t"))
        return (
            f"{{ {type_} pair[2][{self.length}]; {counter} side = {first}, rounds = {rounds};\n"
            + self.region(self.for_each("pair[0][i] = unsigned(s[i]) & 127; pair[1][i] = i & 127;"))
            + f"for ({counter} w = {first}; w < {first} + rounds; ++w{step})\n"
            + self.region(f"{self.condition()}pair[1 - ({now})][{self.index()}] = {value};")
            + self.region(f"own(it) += {self.read(f'pair[{last}]')};")
            + "}\n"
        )

    def loop(self):
        name = f"r{len(self.counters)}"
        end = self.pick(("2", "3", "int(u % 5)", "int(u % 5)", "int(g.get_group_linear_id() % 3)"))
        is_used = self.random.random() < 0.4
        self.counters.append(name if is_used else "1")
        body = self.statements(self.random.randint(1, 2))
        self.counters.pop()
        return f"for (int {name} = 0; {name} < {end}; ++{name}) {{\n{body}}}\n"
