"""The cache never serves what a fresh compile would not give, and survives damage."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from irpasses import LoweringError
from irpasses.ir import llvm
from irpasses.runtime import cache
from irpasses.runtime.compiling.clang import Compilation
from irpasses.runtime.compiling.compiler import compile_source
from irpasses.runtime.compiling.sources import read_source

USE = "\n[[clang::sycl_external]] int value() { return VALUE; }\n"
OLD, NEW = "#define VALUE 1111\n", "#define VALUE 2222\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SYCL_LOWER_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def compiles(monkeypatch):
    """Grows by one with each real compile."""
    seen, compile = [], Compilation.compile
    monkeypatch.setattr(Compilation, "compile", lambda self, meanwhile: seen.append(self) or compile(self))
    return seen


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def compiled(source="k.cpp", options=(), clang=None):
    return llvm.to_text(llvm.read(compile_source(read_source(source), {}, [], options, clang)))


def entries(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


HIDEABLE = f"#include <cstddef>\n#ifndef VALUE\n{OLD}#endif{USE}"
INCLUDES = '#include "v.h"'
PACKED = INCLUDES + "\n#pragma pack(PACK)\nstruct s { int n; };\nconstexpr int VALUE = 1111 * alignof(s);"
CHANGES = {
    "edited header": (INCLUDES, [], {"v.h": OLD}, {"v.h": NEW}),
    "hidden by a header beside the source": (INCLUDES, ["-Ib"], {"b/v.h": OLD}, {"v.h": NEW}),
    "hidden by -iquote": (INCLUDES, ["-iquote", "a", "-isystem", "b"], {"b/v.h": OLD}, {"a/v.h": NEW}),
    "hidden beside another header": ('#include "a/w.h"', ["-Ib"], {"a/w.h": INCLUDES, "b/v.h": OLD}, {"a/v.h": NEW}),
    "__has_include": (f'#if __has_include("v.h")\n{NEW}#else\n{OLD}#endif', [], {}, {"v.h": ""}),
    "a spliced directive": ('#inc\\\nlude "v.h"', [], {"v.h": OLD}, {"v.h": NEW}),
    "a pasted test": (
        f'#define HAS(a, b) a##b("v.h")\n#if HAS(__has_inc, lude)\n{NEW}#else\n{OLD}#endif',
        [],
        {},
        {"v.h": ""},
    ),
    "a library's header hidden by -I": ("", ["-Ia"], {"k.cpp": HIDEABLE}, {"a/cstddef": NEW}),
    "edited source": ("", [], {"k.cpp": OLD + USE}, {"k.cpp": NEW + USE}),
    "a macro in a pragma": (PACKED, [], {"v.h": "#define PACK 1"}, {"v.h": "#define PACK 2"}),
    "#embed": ('constexpr int VALUE = 1111 * (\n#embed "v" limit(1)\n- 48);', ["-w"], {"v": "1"}, {"v": "2"}),
    "forced header": ("", ["-include", "v.h"], {"v.h": OLD}, {"v.h": NEW}),
    "nested response file": ("", ["@a"], {"a": "@b", "b": "-DVALUE=1111"}, {"b": "-DVALUE=2222"}),
    "configuration file": ("", ["--config=./c.cfg"], {"c.cfg": "-DVALUE=1111"}, {"c.cfg": "-DVALUE=2222"}),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_noticed(change, compiles):
    head, options, before, after = CHANGES[change]
    write({"k.cpp": head + USE} | before)
    assert "i32 1111" in compiled(options=options)
    assert "i32 1111" in compiled(options=options) and len(compiles) == 1
    write(after)
    assert "i32 2222" in compiled(options=options)


def test_a_source_with_only_the_librarys_headers_is_not_preprocessed(compiles, monkeypatch):
    monkeypatch.delattr(Compilation, "preprocess")
    for value in (1111, 2222, 1111):
        assert f"i32 {value}" in compiled("#include <cstdint>\n#include <sys/types.h>" + USE, [f"-DVALUE={value}"])
    assert len(compiles) == 2


def test_a_header_that_is_named_by_its_whole_path(tmp_path):
    for text, value in ((OLD, 1111), (NEW, 2222)):
        write({"v.h": text})
        assert f"i32 {value}" in compiled(f"#include <{tmp_path}/v.h>" + USE)


def test_a_header_above_a_linked_folder(each_clang, compiles):
    write({"real/sources/k.cpp": '#include "../v.h"' + USE, "real/v.h": OLD})
    os.symlink("real/sources", "link é")
    assert compiled("link é/k.cpp", clang=each_clang) == compiled("link é/k.cpp", clang=each_clang)
    assert len(compiles) == 1
    write({"real/v.h": NEW})
    assert "i32 2222" in compiled("link é/k.cpp", clang=each_clang)


def test_an_option_that_leaves_the_text_as_it_is():
    write({"k.cpp": "[[clang::sycl_external]] int next(int n) { return n + 1; }", "options": ""})
    assert "add nsw" in compiled(options=["@options"])
    write({"options": "-fwrapv"})
    assert "add nsw" not in compiled(options=["@options"])


def test_a_file_that_only_an_option_names():
    write({"k.cpp": "[[clang::sycl_external]] int f() { return 0; }"})
    for value in (1111, 2222):
        Path("linked.bc").write_bytes(compile_source(read_source(USE), {"VALUE": value}, [], [], None))
        assert f"i32 {value}" in compiled(options=["-Xclang", "-mlink-bitcode-file", "-Xclang", "linked.bc"])


def test_the_environment_of_the_compiler(monkeypatch):
    write({"a/v.h": OLD, "b/v.h": NEW})
    for include_path, value in (("a", 1111), ("b", 2222)):
        monkeypatch.setenv("CPATH", include_path)
        assert f"i32 {value}" in compiled("#include <v.h>" + USE)


def test_what_a_wrapper_of_the_compiler_adds(clang, monkeypatch):
    write({"wrapper": f'#!/bin/sh\nexec "{clang}" -DVALUE=$WANTED "$@"\n'})
    os.chmod("wrapper", 0o755)
    for value in ("1111", "2222"):
        monkeypatch.setenv("WANTED", value)
        assert f"i32 {value}" in compiled(USE, clang="./wrapper")


@pytest.mark.parametrize(("file", "rest"), [("v.h", ""), ("k.cpp", USE)])
def test_an_edit_while_the_compiler_starts(file, rest, monkeypatch):
    write({"k.cpp": INCLUDES + USE} | {file: OLD + rest})
    compile = Compilation.compile
    with monkeypatch.context() as patch:
        patch.setattr(Compilation, "compile", lambda self, meanwhile: write({file: NEW + rest}) or compile(self))
        assert "i32 2222" in compiled()
    write({file: OLD + rest})
    assert "i32 1111" in compiled()


def test_a_cached_compile_still_warns(compiles):
    for _ in range(2):
        with pytest.warns(UserWarning, match="mind this"):
            compiled("#warning mind this\n")
    assert len(compiles) == 1


def test_a_damaged_entry_is_computed_again(folder):
    cache.store("key", b"right")
    [entry] = entries(folder)
    whole = entry.read_bytes()
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in range(len(whole))]
    for damaged in (b"", whole[:-1], *flipped):
        entry.write_bytes(damaged)
        assert cache.cached("key", bytes, lambda: b"right") == b"right"
        assert entry.read_bytes() == whole


def test_a_rejected_entry_is_computed_again():
    def load(value):
        if value == "stale":
            raise LoweringError("the driver rejects it", "")
        return value.upper()

    cache.store("key", "stale")
    assert cache.cached_and_loaded("key", str, lambda: "fresh", load) == "FRESH"
    assert cache.lookup("key", str) == "fresh"


def test_trimming_keeps_what_is_in_use_and_what_is_not_ours(folder, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 80_000)
    write({folder / digit / "notes.txt": "" for digit in "0123456789abcdef"})
    cache.store("in use", bytes(1000))
    for number in range(200):
        for entry in entries(folder):
            os.utime(entry, (0, entry.stat().st_mtime - 1))
        assert cache.lookup("in use", bytes)
        cache.store(number, bytes(1000))
    assert 40_000 < sum(entry.stat().st_size for entry in entries(folder)) <= 80_000
    assert len(list(folder.rglob("notes.txt"))) == 16


def test_threads_see_whole_entries():
    values = [bytes([number]) * 100_000 for number in range(4)]
    cache.store("key", values[0])

    def exchange(value):
        cache.store("key", value)
        return cache.lookup("key", bytes)

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(exchange, values * 20)) <= set(values)


def test_an_unusable_cache_is_only_a_warning(folder):
    folder.write_text("")
    with pytest.warns(UserWarning, match="is not used"):
        assert cache.cached("key", int, lambda: 7) == 7
