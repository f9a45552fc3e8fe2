"""Imports point one way, as docs/architecture.md says."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import irpasses

PACKAGE = Path(irpasses.__file__).parent
# A part may import only itself and the parts of earlier rows.
LAYERS = [
    "errors version include",
    "support hardware ir",
    "spmd passes",
    "analysis",
    "transforms",
    "addrspace scopes workarounds",
    "tuning esimd pfwi",
    "frontend targets",
    "checks",
    "pipeline",
    "launcher runtime",
    "cli __init__",
]
LEVELS = {part: level for level, row in enumerate(LAYERS) for part in row.split()}


def imported_names(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def imports():
    """Each file of the package, with the words of each name that it imports."""
    files = sorted(PACKAGE.rglob("*.py"))
    return [(file.relative_to(PACKAGE), name.split(".")) for file in files for name in imported_names(file)]


def test_imports_point_one_way():
    edges = {(file.parts[0].removesuffix(".py"), name[1]) for file, name in imports() if name[0] == "irpasses"}
    assert ("pipeline", "scopes") in edges
    assert not {(user, used) for user, used in edges if user != used and LEVELS[used] >= LEVELS[user]}


def test_no_module_leads_back_to_itself():
    """Imports inside functions count too, and so do those for type checking."""
    graph = {file: set() for file, _ in imports()}
    for file, name in imports():
        paths = (Path(*name[1:end]) for end in range(len(name), 1, -1) if name[0] == "irpasses")
        files = (found for path in paths for found in (path.with_suffix(".py"), path / "__init__.py"))
        graph[file].update([found for found in files if (PACKAGE / found).is_file()][:1])
    assert Path("passes.py") in graph[Path("pipeline.py")]
    TopologicalSorter(graph).prepare()  # raises on a cycle, and names it


def test_the_architecture_page_names_every_folder_and_no_other():
    table = (PACKAGE.parent / "docs/architecture.md").read_text().partition("| Part of")[2].partition("\n\n")[0]
    named = set(re.findall(r"`(\w+)/`", "".join(row.split("|")[1] for row in table.splitlines()[1:])))
    assert named == {path.name for path in PACKAGE.iterdir() if path.is_dir() and path.name != "__pycache__"}


def test_each_heavy_library_has_its_place():
    def importers(library):
        return {file.as_posix() for file, name in imports() if name[0] == library}

    assert importers("llvmlite") == {
        "ir/llvm.py",
        "targets/codegen.py",
        "hardware/host.py",
        "targets/native/machine.py",
    }
    assert importers("networkx") == {"analysis/graphs.py"}
    assert all(file.startswith("runtime/") for file in importers("pyopencl"))
    assert all(file.startswith(("runtime/", "tuning/gpu/")) for file in importers("numpy"))
