# ruff: noqa: F821 (lit provides `config`)
import sys
from pathlib import Path

import lit.formats

TESTS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(TESTS))

import toolchain  # noqa: E402

config.name = "sycl-lower"
config.test_format = lit.formats.ShTest()  # lit's own shell, which has `not` built in
config.suffixes = [".ll", ".cpp", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(TESTS / "lit")
config.test_exec_root = lit_config.params.get("output", str(toolchain.ROOT / "build" / "lit"))
config.environment = toolchain.dpcpp_environment()
config.available_features = {tool for tool, path in toolchain.TOOLS.items() if path}
config.substitutions += [
    ("%python", sys.executable),
    ("%clang", toolchain.TOOLS["clang"] or "clang++-22"),
    ("%include", str(toolchain.ROOT / "irpasses" / "include")),
]
