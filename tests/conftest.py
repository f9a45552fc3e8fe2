"""Markers and fixtures for tests that need a tool.

A test is marked by `@pytest.mark.<tool>`, or by using the tool's fixture; `-m tool` selects all such tests. Where the
tool is absent the test is left out, and the summary says so; with `--require-tools`, that is an error. So is any skip.
The marker `opencl` stands for a default OpenCL device that works, and `wheel` for the PoCL of the extra `cpu`.
"""

import os
from collections import Counter

import pytest
import toolchain
from toolchain import DEVICES, TOOLS, device_fault

os.environ["PATH"] = toolchain.PATH
if TOOLS["pocl"]:
    os.environ.setdefault("OCL_ICD_VENDORS", TOOLS["pocl"])
_UNKNOWN_CPU = "unknown target CPU"
"""The wheel's LLVM is of 2022. On a newer CPU, nothing can be installed to make it work."""
_LEFT_OUT = pytest.StashKey[Counter]()


def pytest_addoption(parser):
    parser.addoption("--require-tools", action="store_true", help="fail if a tool is absent")


def pytest_configure(config):
    config.stash[_LEFT_OUT] = Counter()
    config.addinivalue_line("markers", "tool: needs some tool")
    for tool in [*TOOLS, *DEVICES]:
        config.addinivalue_line("markers", f"{tool}: needs {tool}")
    if config.getoption("--require-tools"):
        absent = [tool for tool in [*TOOLS, *DEVICES] if not _is_present(tool)]
        if _UNKNOWN_CPU in device_fault("wheel"):
            absent.remove("wheel")
        if absent:
            remedy = "run tools/install-toolchain and tools/make-venv cpu,test"
            raise pytest.UsageError(f"absent, or not working: {', '.join(absent)}; {remedy}")


def _is_present(tool):
    return not device_fault(tool) if tool in DEVICES else bool(TOOLS[tool])


@pytest.hookimpl(tryfirst=True)  # before -m looks at the markers
def pytest_collection_modifyitems(config, items):
    kept, left_out = [], []
    for item in items:
        for tool in {*TOOLS, *DEVICES}.intersection(getattr(item, "fixturenames", ())):
            item.add_marker(tool)
        needed = [tool for tool in [*TOOLS, *DEVICES] if item.get_closest_marker(tool)]
        if needed:
            item.add_marker("tool")
        absent = [tool for tool in needed if not _is_present(tool)]
        config.stash[_LEFT_OUT].update(absent[:1])
        (left_out if absent else kept).append(item)
    config.hook.pytest_deselected(items=left_out)
    items[:] = kept


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped:
        report.outcome, report.longrepr = "failed", f"no test may be skipped: {report.longrepr}"
    return report


def pytest_terminal_summary(terminalreporter, config):
    if left_out := config.stash[_LEFT_OUT]:
        counts = ", ".join(f"{count} need {tool}" for tool, count in left_out.most_common())
        terminalreporter.write_line(f"Not run: {counts}. tools/install-toolchain installs the tools.", yellow=True)


@pytest.fixture(scope="session", autouse=True)
def _own_build_cache(tmp_path_factory):
    os.environ["SYCL_LOWER_CACHE"] = str(tmp_path_factory.mktemp("cache"))


def _path_fixture(tool):
    return pytest.fixture(scope="session", name=tool)(lambda: TOOLS[tool])


# Each gives the path of its program: `dpcpp` that of icpx, `pocl` that of its ICD folder.
dpcpp, pocl, clang, opt, llvm19, llvm14, oclgrind, ocloc, cmake, ninja, ccache, torch = map(_path_fixture, TOOLS)


@pytest.fixture(scope="session", params=["ziglang", pytest.param("system", marks=pytest.mark.clang)])
def each_clang(request):
    """A value for `clang=`: the packaged compiler with libc++, then the system's with its own library."""
    return toolchain.PACKAGED_CLANG.path if request.param == "ziglang" else TOOLS["clang"]


@pytest.fixture(scope="session")
def dpcpp_env(dpcpp):
    return toolchain.dpcpp_environment()


@pytest.fixture(scope="session")
def pocl_env(pocl):
    return toolchain.pocl_environment()


@pytest.fixture(scope="session")
def wheel():
    """Marks the tests that use it."""


@pytest.fixture(scope="session")
def wheel_env(wheel):
    return toolchain.wheel_environment()


@pytest.fixture(scope="session")
def broken_device_env(pocl):
    return toolchain.broken_device_environment()


@pytest.fixture(
    scope="session",
    params=[pytest.param("dpcpp", marks=pytest.mark.dpcpp, id="intel"), pytest.param("pocl", marks=pytest.mark.pocl)],
)
def device_env(request):
    """The environment of a child process, once for each OpenCL device."""
    return request.getfixturevalue(f"{request.param}_env")
