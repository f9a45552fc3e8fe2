"""The kernels of every conformance program, through stock clang and `irpasses.build`, against serial loops."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import irpasses
from irpasses.hardware.host import host_levels

from .record import CONFORMANCE, record

ROOT = Path(__file__).parents[2]
PROGRAMS = sorted(CONFORMANCE.glob("*.cpp"))
OCLGRIND_CHECKS = ("--data-races", "--uniform-writes")
# Oclgrind follows OpenCL 1.2, where no atomic orders two groups, so it takes this program's own design for a race.
SYNCHRONISES_GROUPS = "last_group_done"


@pytest.fixture(scope="module")
def recordings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recordings")
    for program in PROGRAMS:
        assert record(program, folder) == "PASS\n"
    return folder


def replayed(folder, *arguments, under=(), env=None):
    command = [*under, sys.executable, "-m", "tests.serial", "replay", folder, *arguments]
    return subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)


def assert_all_passed(done, programs=PROGRAMS, tunings=3):
    count = tunings * len(programs)
    assert done.stdout.endswith(f"{count} of {count} passed\n"), done.stdout + done.stderr


@pytest.fixture
def under_oclgrind(oclgrind, monkeypatch):
    monkeypatch.delenv("PYOPENCL_CTX", raising=False)
    return [oclgrind, *OCLGRIND_CHECKS]


def test_every_kernel_natively(recordings):
    """Tuned and untuned, with all that this CPU has."""
    done = replayed(recordings, "--backend=native", "--device=cpu", "--device=any")
    assert_all_passed(done, tunings=2)


@pytest.mark.parametrize("level", [level for level in ("x86-64", "x86-64-v3") if level in host_levels()[:-1]])
def test_every_kernel_natively_with_narrower_vectors(level, recordings):
    done = replayed(recordings, "--backend=native", "--device=cpu", env=os.environ | {"SYCL_LOWER_CPU": level})
    assert_all_passed(done, tunings=1)


def test_every_kernel_with_checks(recordings):
    done = replayed(recordings, "--device=any", env=os.environ | {"SYCL_LOWER_CHECK": "1"})
    assert_all_passed(done, tunings=1)


def test_every_kernel_in_every_tuning(recordings, device_env):
    assert_all_passed(replayed(recordings, env=device_env))


def test_every_kernel_on_the_device_that_pip_installs(recordings, wheel_env):
    """In the tuning that `irpasses.build` gives it, as its compiler is slow."""
    assert_all_passed(replayed(recordings, "--device=cpu", env=wheel_env), tunings=1)


def test_oclgrind_reports_nothing(recordings, under_oclgrind):
    names = [program.stem for program in PROGRAMS if program.stem != SYNCHRONISES_GROUPS]
    done = replayed(recordings, *names, under=under_oclgrind)
    assert_all_passed(done, names)
    assert not done.stderr


def test_oclgrind_reports_nothing_within_a_group_where_groups_synchronise(recordings, under_oclgrind):
    done = replayed(recordings, SYNCHRONISES_GROUPS, under=[*under_oclgrind, "--max-errors", "100000"])
    assert_all_passed(done, [SYNCHRONISES_GROUPS])
    reports = re.findall(r"^\S.*", done.stderr, re.MULTILINE)
    groups = re.findall(r"entity: .*(Group\(.*\))", done.stderr)
    assert all("data race at global memory" in report for report in reports) and len(groups) == 2 * len(reports)
    assert all(first != second for first, second in zip(groups[::2], groups[1::2], strict=True))


def test_oclgrind_reports_a_barrier_taken_out(recordings, under_oclgrind, tmp_path):
    name = "group_variable_shared"
    lowered = irpasses.lower(recordings / f"{name}.bc")
    broken, count = re.subn(r".*call .*__spirv_ControlBarrier.*\n", "", lowered, count=1)
    assert count == 1
    (tmp_path / f"{name}.bc").write_text(broken)
    (tmp_path / f"{name}.launches").write_text((recordings / f"{name}.launches").read_text())
    assert "data race" in replayed(tmp_path, "--device=any", under=under_oclgrind).stderr


def test_a_wrong_value_is_reported(recordings, tmp_path):
    name = "group_side_effect_once"
    (tmp_path / f"{name}.bc").write_bytes((recordings / f"{name}.bc").read_bytes())
    launches = (recordings / f"{name}.launches").read_text()
    (tmp_path / f"{name}.launches").write_text(launches.replace('"bytes":"29', '"bytes":"2a', 1))
    done = replayed(tmp_path, "--device=any")
    assert done.returncode == 1 and "1 elements of 'value' differ" in done.stdout
