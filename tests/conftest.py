"""Markers and fixtures for tests that need a tool.

A test is marked by `@pytest.mark.<tool>`, or by using the tool's fixture. Where the tool is absent the test is left
out, and the summary says so; with `--require-tools`, that or any skip is an error.
"""

import os
from collections import Counter

import pytest
import toolchain
from toolchain import TOOLS

os.environ["PATH"] = toolchain.PATH
_LEFT_OUT = pytest.StashKey[Counter]()


def pytest_addoption(parser):
    parser.addoption("--require-tools", action="store_true", help="fail if a tool is absent or a test is skipped")


def pytest_configure(config):
    config.stash[_LEFT_OUT] = Counter()
    for tool in TOOLS:
        config.addinivalue_line("markers", f"{tool}: needs {tool}")
    absent = [tool for tool, path in TOOLS.items() if not path]
    if absent and config.getoption("--require-tools"):
        raise pytest.UsageError(f"not found: {', '.join(absent)}; run tools/install-toolchain")


@pytest.hookimpl(tryfirst=True)  # before -m looks at the markers
def pytest_collection_modifyitems(config, items):
    kept, left_out = [], []
    for item in items:
        for tool in TOOLS.keys() & set(getattr(item, "fixturenames", ())):
            item.add_marker(tool)
        absent = [tool for tool, path in TOOLS.items() if not path and item.get_closest_marker(tool)]
        config.stash[_LEFT_OUT].update(absent[:1])
        (left_out if absent else kept).append(item)
    config.hook.pytest_deselected(items=left_out)
    items[:] = kept


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--require-tools"):
        report.outcome, report.longrepr = "failed", f"no test may be skipped: {report.longrepr}"
    return report


def pytest_terminal_summary(terminalreporter, config):
    if left_out := config.stash[_LEFT_OUT]:
        counts = ", ".join(f"{count} need {tool}" for tool, count in left_out.most_common())
        terminalreporter.write_line(f"Not run: {counts}. tools/install-toolchain installs these.", yellow=True)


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
def wheel_env():
    return toolchain.wheel_environment()


@pytest.fixture(
    scope="session",
    params=[pytest.param("dpcpp", marks=pytest.mark.dpcpp, id="intel"), pytest.param("pocl", marks=pytest.mark.pocl)],
)
def device_env(request):
    """The environment of a child process, once for each OpenCL device."""
    return request.getfixturevalue(f"{request.param}_env")
