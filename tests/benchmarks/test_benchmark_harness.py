"""The benchmark's checks and ratios, on made-up times."""

import numpy as np
import pytest

from benchmarks import report
from benchmarks.results import DPCPP, TWIN, Results, Row, measure
from benchmarks.workloads import FIRST_EIGHT, SETS, SIZES, WORKLOADS


@pytest.mark.parametrize("name", WORKLOADS)
def test_one_wrong_or_unwritten_element_is_a_fault(name):
    workload = WORKLOADS[name](SIZES["tiny"])
    assert workload.fault_in(workload.expected) is None
    unwritten = np.frombuffer(b"\xff" * 8, workload.expected.dtype)[0]
    for wrong in workload.expected.flat[-1:] + 1 + abs(workload.expected).max() // 100, unwritten:
        output = workload.expected.copy()
        output.flat[-1:] = wrong
        assert workload.fault_in(output).startswith(f"out[{output.size - 1}] is ")


def test_the_warm_up_does_not_count_and_a_wrong_variant_has_no_time():
    workload, row = WORKLOADS["reduce"](SIZES["tiny"]), Row("reduce", "tiny")
    variants = {
        "right": lambda count: ([900.0] + [2.0] * (count - 1), workload.expected),
        "wrong": lambda count: ([1.0] * count, workload.expected + 1),
    }
    measure(row, workload, variants, rounds=2, runs=1)
    assert (row.times, list(row.faults)) == ({"right": 2.0}, ["wrong"])


def cells(results, label):
    (line,) = [line for line in report.tables(results).splitlines() if label in line]
    return line.replace("|", " ").split()


def test_means_survive_saving_and_hide_no_failure(tmp_path):
    rows = [Row(name, "large", {DPCPP: 8, TWIN: 2, "cpu": 1 if name in FIRST_EIGHT else 2}) for name in SETS["tuned"]]
    Results("a device", rows).save(tmp_path / "results.json")
    results = Results.load(tmp_path / "results.json")
    assert cells(results, "eight")[-2:] == ["2.00", "8.00"]
    assert cells(results, "all 14")[-2:] == [f"{2 ** (8 / 14):.2f}", f"{4 * 2 ** (8 / 14):.2f}"]
    del results.rows[-1].times["cpu"]
    assert cells(results, "eight")[-2:] == ["2.00", "8.00"]
    assert cells(results, "all 14")[-2:] == ["failed", "failed"]
