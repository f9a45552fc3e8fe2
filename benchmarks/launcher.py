"""Times SYCL programs built by stock DPC++ and through the launcher, from submission to the end of `wait`."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from subprocess import PIPE, Popen
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import dpcpp
from benchmarks.results import DPCPP, OUR_TWIN, TWIN, Batch, Results, Row, measure
from benchmarks.workloads import SIZES, WORKLOADS, Array, Workload


class Host:
    """A running build of kernels/host.hpp, which explains the commands."""

    def __init__(self, program: Path, stack: ExitStack) -> None:
        self.program = program
        self.process = stack.enter_context(Popen([program], stdin=PIPE, stdout=PIPE))
        assert self.process.stdin and self.process.stdout
        self.commands, self.answers = self.process.stdin, self.process.stdout

    def send(self, *words: object, data: bytes = b"") -> None:
        self.commands.writelines([" ".join(map(str, words)).encode(), b"\n", data])
        self.commands.flush()

    def ask(self, *words: object) -> str:
        self.send(*words)
        if answer := self.answers.readline():
            return answer.decode().strip()
        raise SystemExit(f"{self.program} ended with status {self.process.wait()} on {words}")

    def load(self, workload: Workload) -> None:
        self.send("clear")
        for value in (*workload.inputs.values(), np.zeros_like(workload.expected)):
            if isinstance(value, int):
                self.send("scalar", value)
            else:
                self.send("array", value.nbytes, data=value.tobytes())

    def run(self, kernel: str, workload: Workload, count: int) -> tuple[list[float], Array]:
        times = self.ask("run", kernel, count, *workload.groups, *workload.group_size)
        output = np.frombuffer(self.answers.read(workload.expected.nbytes), workload.expected.dtype)
        return [float(time) for time in times.split()], output


def run(kernels: Sequence[str], sizes: Sequence[str], modes: Sequence[str], rounds: int, runs: int) -> Results:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        stock = Host(dpcpp.stock(kernels), stack)
        ours = {mode: Host(dpcpp.through_launcher(kernels, mode, folder), stack) for mode in modes}
        forms = {DPCPP: (stock, "hier"), TWIN: (stock, "nd")} | {mode: (host, "hier") for mode, host in ours.items()}
        if modes:
            forms[OUR_TWIN] = ours[modes[0]], "nd"
        results = Results(f"sycl-lower-cc on {stock.ask('device')}")
        for size in sizes:
            for kernel in kernels:
                workload = WORKLOADS[kernel](SIZES[size])
                for host in (stock, *ours.values()):
                    host.load(workload)
                variants: dict[str, Batch] = {
                    name: partial(host.run, f"{kernel}_{form}", workload) for name, (host, form) in forms.items()
                }
                results.rows.append(Row(kernel, size))
                measure(results.rows[-1], workload, variants, rounds, runs)
    return results
