"""Runs each file of this folder on lit. `lit tests/lit` does the same without pytest."""

import json
import re
import subprocess
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent


def lit_files():
    for path in sorted(FOLDER.rglob("*")):
        if path.suffix in (".ll", ".cpp", ".test") and not {"Inputs", "Output"} & set(path.relative_to(FOLDER).parts):
            required = re.findall(r"\w+", " ".join(re.findall(r"REQUIRES:(.*)", path.read_text(errors="replace"))))
            yield pytest.param(str(path.relative_to(FOLDER)), marks=[getattr(pytest.mark, tool) for tool in required])


@pytest.fixture(scope="module")
def results(request, tmp_path_factory):
    """One lit run for all the selected files."""
    output = tmp_path_factory.mktemp("lit")
    files = [FOLDER / item.callspec.params["name"] for item in request.session.items if item.module is request.module]
    subprocess.run(["lit", "--quiet", f"-Doutput={output}", "-o", output / "results.json", *files], check=False)
    tests = json.loads((output / "results.json").read_text())["tests"]
    return {test["name"].partition(" :: ")[2]: test for test in tests}


@pytest.mark.parametrize("name", list(lit_files()))
def test_lit(name, results):
    if results[name]["code"] != "PASS":
        pytest.fail(f"{results[name]['code']}\n{results[name]['output']}", pytrace=False)
