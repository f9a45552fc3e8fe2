"""The cases of the OpenCL devices give the same values on the native back end."""

import library_cases
import numpy as np
import pytest
from barrier_shapes import barrier_case
from device_case import Case, Launch
from natively import run_natively
from on_device import FROM_IR, FROM_SOURCE
from source_cases import PRINTED, compiled
from source_cases import dpcpp as from_dpcpp

from irpasses.errors import LoweringError
from irpasses.hardware.host import CPU_VARIABLE, host_levels


@pytest.mark.parametrize("name", FROM_IR)
def test_random_programs_and_the_library(name):
    run_natively(FROM_IR[name]())


@pytest.mark.parametrize("level", host_levels()[:-1])
def test_the_library_on_older_processors(level, monkeypatch):
    monkeypatch.setenv(CPU_VARIABLE, level)
    run_natively(library_cases.library())


@pytest.mark.parametrize("name", FROM_SOURCE)
def test_opencl_c_kernels(clang, name, capsys):
    run_natively(FROM_SOURCE[name]())
    assert (PRINTED in capsys.readouterr().out) == (name == "handles")


def test_nests_of_barriers_one_item_at_a_time(clang):
    run_natively(barrier_case(range(8, 16)), "lanes=1")


def test_nests_of_barriers_whose_conditions_might_vary(clang):
    run_natively(barrier_case(range(16, 24), hides_uniformity=True))


def test_input_from_dpcpp(dpcpp):
    run_natively(from_dpcpp())


def test_each_item_is_a_sub_group(clang):
    source = compiled("sub_groups.cl", "-target", "spir64", "-cl-std=CL2.0", "-O1")
    item = np.arange(8)
    wanted = np.stack(np.broadcast_arrays(1, 8, item, 0, 3 * item, 0, 2**31 - 1, item, item > 2), 1)
    run_natively(Case(source, [Launch("alone", [np.zeros((8, 9), np.int32)], {0: wanted}, 8)]))
    with pytest.raises(LoweringError, match="requires sub-groups of 8"):
        run_natively(Case(source, [Launch("together", [np.zeros(8, np.int32)], {}, 8)]))
