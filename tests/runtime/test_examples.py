"""The examples and the code of docs/python.md and docs/header.md, run as users run them."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).parents[2]


def run(script, *arguments, **options):
    done = subprocess.run([sys.executable, script, *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.clang
def test_the_checked_in_ir_is_current():
    run(ROOT / "tools/regenerate-example-ir", "--check")


@pytest.mark.parametrize(
    "name",
    [
        "matmul",
        "reduce",
        pytest.param("three_steps", marks=[pytest.mark.opencl, pytest.mark.clang]),
    ],
)
def test_examples_that_check_themselves(name):
    assert "NumPy" in run(ROOT / f"examples/{name}.py")


def test_the_edge_filter(tmp_path):
    pixels = np.random.default_rng(1).integers(0, 60, (37, 21, 3), np.uint8)
    Image.fromarray(pixels).save(tmp_path / "in.png")
    run(ROOT / "examples/edges.py", tmp_path / "out.png", tmp_path / "in.png")
    light = np.pad(pixels @ [0.299, 0.587, 0.114], 1, mode="edge")
    windows, weights = np.lib.stride_tricks.sliding_window_view(light, (3, 3)), np.outer([1, 2, 1], [-1, 0, 1])
    expected = np.hypot((windows * weights).sum(axis=(2, 3)), (windows * weights.T).sum(axis=(2, 3))).clip(0, 255)
    np.testing.assert_allclose(Image.open(tmp_path / "out.png"), expected, atol=0.51)


@pytest.mark.clang
@pytest.mark.opencl
def test_the_manual(tmp_path):
    """Each C++ block is saved under the name in its first line; then come the shell blocks, and Python's as one."""
    pages = "".join((ROOT / "docs" / page).read_text() for page in ("python.md", "header.md"))
    blocks = re.findall(r"```(\w+)\n(.*?)```", pages, re.DOTALL)
    for code in (code for language, code in blocks if language == "cpp"):
        (tmp_path / code.split()[1]).write_text(code)
    for code in (code for language, code in blocks if language == "sh"):
        subprocess.run(["sh", "-ec", code], cwd=tmp_path, check=True)
    (tmp_path / "manual.py").write_text("\n".join(code for language, code in blocks if language == "python"))
    assert "group 0 has 4 items" in run("manual.py", cwd=tmp_path)
