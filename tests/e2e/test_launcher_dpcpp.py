"""`sycl-lower-cc` in front of DPC++."""

import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from commands import CONFORMANCE, E2E, PROGRAMS, attempt, heed_ctrl_c, refusal, succeed

from benchmarks.dpcpp import kernel_name
from benchmarks.workloads import source_of
from irpasses.ir import llvm
from irpasses.launcher.scanning import DEFERRAL_MARK

ICPX = ["icpx", "-fsycl", f"-I{CONFORMANCE}"]
LAUNCHED = ["sycl-lower-cc", *ICPX]
WRONG_WITH_DPCPP_ALONE = CONFORMANCE / "private_memory_arrays.cpp"
LOWERED = "sycl-lowered"


@pytest.fixture
def here(tmp_path, dpcpp_env):
    """Options that run a command in an empty folder. No temporary file may be left behind."""
    temporary = tmp_path / "tmpé"
    temporary.mkdir()
    (tmp_path / "tiny.cpp").write_text("__attribute__((sycl_device)) int twice(int x) { return 2 * x; }\n")
    yield {"cwd": tmp_path, "env": dpcpp_env | {"TMPDIR": str(temporary), "CCACHE_DIR": str(tmp_path / "ccache")}}
    assert not [path for path in temporary.iterdir() if path.name.startswith("sycl-lower")]


def module_in(path):
    return llvm.read(path.read_bytes())


def aspects_of(module, name):
    [kernel] = [kernel for kernel in module.kernels() if kernel.name.endswith(name)]
    items = module.metadata.items(kernel.metadata.get("sycl_used_aspects", "!{}"))
    return {module.metadata.items(item)[0][2:-1] for item in items}


def code_with_and_without_launcher(source, here):
    def code(path):
        module = module_in(path)
        bodies = {f.name: (f.signature.text, f.body_text, str(f.attributes), *f.metadata) for f in module.definitions()}
        # Linking merges struct types that look alike, and renumbers what has no name.
        return {
            name: re.sub(r'%"[^"]*"|%[\w.]+|[!#]\d+|^[\w.]+:.*', "_", "\n".join(body), flags=re.M)
            for name, body in bodies.items()
        }

    arguments = ["-O2", "-fsycl-device-only", source, "-o"]
    succeed(*ICPX, *arguments, "stock.bc", **here)
    succeed(*LAUNCHED, *arguments, "launched.bc", **here)
    return code(here["cwd"] / "launched.bc"), code(here["cwd"] / "stock.bc")


def test_flat_kernels_get_the_code_that_dpcpp_gives_them(here):
    launched, stock = code_with_and_without_launcher(PROGRAMS / "extensions.cpp", here)
    assert launched == stock


def test_so_does_one_beside_a_hierarchical_kernel(here):
    launched, stock = code_with_and_without_launcher(source_of("pitch"), here)
    assert launched[kernel_name("pitch", "nd")] == stock[kernel_name("pitch", "nd")]
    assert launched[kernel_name("pitch", "hier")] != stock[kernel_name("pitch", "hier")]


def test_extensions_work_in_and_beside_hierarchical_kernels(here, tmp_path):
    succeed(*LAUNCHED, "-O2", "-DHIERARCHICAL", "-save-temps", PROGRAMS / "extensions.cpp", "-o", "app", **here)
    assert succeed("./app", **here).stdout.split() == ["flat", "nested", "PASS"]
    module = module_in(tmp_path / "extensions-sycl-spir64-unknown-unknown.bc")
    assert aspects_of(module, "with_half") == {"fp16"}
    assert aspects_of(module, "halve") == set()
    [halve] = [kernel for kernel in module.kernels() if kernel.name.endswith("halve")]
    assert len(halve.arguments) == 2


def test_compile_then_link_with_a_response_file_and_dependencies(here, tmp_path):
    folder = tmp_path / 'a b $é"'
    shutil.copytree(CONFORMANCE, folder)
    source = f"{folder.name}/write_after_read.cpp"
    (tmp_path / "flags.rsp").write_text("-fsycl\r\n-MD -MF 'deps.d' -MJ entry.json\r\n-c -o a.o")
    remarks = succeed("sycl-lower-cc", "--remarks", "icpx", "@flags.rsp", source, **here).stderr
    assert re.search(r"write_after_read\.cpp:\d+(:\d+)?: remark: ", remarks)
    assert (tmp_path / "deps.d").read_text().startswith("a.o:") and "check.hpp" in (tmp_path / "deps.d").read_text()
    assert '"file":' in (tmp_path / "entry.json").read_text()
    succeed(*ICPX, "a.o", "-o", "app", **here)  # a lowered object needs no launcher
    assert succeed("./app", **here).stdout == "PASS\n"


def test_ahead_of_time_images_are_lowered(here, tmp_path):
    targets = "-fsycl-targets=spir64_x86_64,intel_gpu_pvc"
    succeed(*LAUNCHED, "-c", "-save-temps", targets, WRONG_WITH_DPCPP_ALONE, "-o", "a.o", **here)
    images = [module_in(path) for path in tmp_path.glob("*-sycl-spir64_*.bc")]
    assert {image.triple.partition("-")[0] for image in images} == {"spir64_x86_64", "spir64_gen"}
    assert all(image.kernels()[0].attributes.string(LOWERED) is not None for image in images)
    succeed(*LAUNCHED, "-fsycl-targets=spir64_x86_64", "a.o", "-o", "app", **here)
    assert succeed("./app", **here).stdout == "PASS\n"


def test_a_refusal_names_the_line_and_keeps_the_old_object(here, tmp_path):
    (tmp_path / "a.o").write_text("old")
    message = refusal(*LAUNCHED, "-c", PROGRAMS / "region_in_region.cpp", "-o", "a.o", **here)
    assert re.search(r"region_in_region\.cpp:6:\d+: error: ", message)
    assert (tmp_path / "a.o").read_text() == "old"


@pytest.mark.parametrize(
    "arguments",
    [
        "-c broken.cpp",
        "-c missing.cpp",
        "-c tiny.cpp -fno-such-flag",
        "-c tiny.cpp -lunused",
        "-c warns.cpp",
        "-c warns.cpp -Werror",
        "-fsyntax-only warns.cpp",
        "-E tiny.cpp",
        "--version",
        "tiny.cpp",
    ],
)
def test_diagnostics_and_status_are_those_of_the_compiler(arguments, here, tmp_path):
    (tmp_path / "broken.cpp").write_text("int f() { return undeclared; }\n")
    (tmp_path / "warns.cpp").write_text("int f() {}\n")
    stock, launched = (attempt(*command, *arguments.split(), **here) for command in (ICPX, LAUNCHED))
    # After an error, the driver may add a closing line of its own.
    said = re.sub(r"icpx: error: (linker command failed|no input files).*\n", "", stock.stderr)
    assert (launched.returncode, launched.stdout, launched.stderr) == (stock.returncode, stock.stdout, said)


def test_the_optimisers_warnings_keep_their_place(here, tmp_path):
    (tmp_path / "aspect.cpp").write_text(
        "#include <sycl/sycl.hpp>\n"
        "[[sycl::device_has(sycl::aspect::cpu)]] int f(sycl::half *p) { *p += 1; }\n"
        "void run(sycl::queue q, sycl::half *p) { q.single_task([=] { f(p); }); }\n"
    )
    stock, launched = (succeed(*command, "-fsycl-device-only", "aspect.cpp", **here) for command in (ICPX, LAUNCHED))
    assert "aspect-mismatch" in stock.stderr
    assert re.findall(r".*warning: .*", launched.stderr) == re.findall(r".*warning: .*", stock.stderr)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_child_and_no_output(number, here, tmp_path):
    with subprocess.Popen(
        [*LAUNCHED, "-c", WRONG_WITH_DPCPP_ALONE, "-o", "a.o"], preexec_fn=heed_ctrl_c, **here
    ) as launcher:
        children = []
        while not (children and list(tmp_path.glob("tmp*/sycl-lower-*/tmp*"))):
            assert launcher.poll() is None
            time.sleep(0.05)
            children = Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children").read_text().split()
        launcher.send_signal(number)
    assert launcher.returncode == -number
    assert not any(Path("/proc", child).exists() for child in children)
    assert not list(tmp_path.glob("a*.o*"))


@pytest.mark.parametrize(
    "launcher", [["sycl-lower-cc", "ccache"], ["ccache", "sycl-lower-cc"]], ids=["launcher-first", "ccache-first"]
)
def test_ccache_keeps_lowered_objects_apart(launcher, here, ccache):
    def hits_after(*command):
        succeed(*command, "icpx", "-fsycl", "-c", "tiny.cpp", **here)
        counters = dict(line.split() for line in succeed("ccache", "--print-stats", **here).stdout.splitlines())
        return int(counters["direct_cache_hit"]) + int(counters["preprocessed_cache_hit"])

    tuned = [word for program in launcher for word in [program, "--device=cpu"][: 1 + (program != "ccache")]]
    assert [hits_after(*command) for command in (launcher, ["ccache"], tuned)] == [0, 0, 0]
    assert [hits_after(*command) for command in (launcher, ["ccache"], tuned)] == [1, 2, 3]


def test_ccache_as_the_caller_of_a_prefix_is_refused(here, ccache, tmp_path):
    (tmp_path / "ccache.conf").write_text("prefix_command = sycl-lower-cc\n")
    for setting in ({"CCACHE_PREFIX": "sycl-lower-cc"}, {"CCACHE_CONFIGPATH": str(tmp_path / "ccache.conf")}):
        options = here | {"env": here["env"] | setting}
        assert "sycl-lower-cc ccache" in refusal("ccache", *ICPX, "-c", "tiny.cpp", **options)


@pytest.mark.parametrize("folder", ["bin", "my bin"])
def test_ccache_finds_the_launcher_with_a_search_path_of_its_own(folder, here, ccache, dpcpp, tmp_path):
    (tmp_path / folder).mkdir()
    launcher = shutil.copy(shutil.which("sycl-lower-cc"), tmp_path / folder)
    here["env"]["CCACHE_PATH"] = str(Path(dpcpp).parent)
    succeed(launcher, "ccache", *ICPX, "-c", "tiny.cpp", **here)
    assert (tmp_path / "tiny.o").exists()


def test_settings_among_ccaches_arguments_do_not_override_ours(tmp_path):
    """Debian's ccache is too old for such arguments, so a script shows what it would be given."""
    (tmp_path / "ccache").write_text('#!/bin/sh\necho "$CCACHE_NAMESPACE" "${CCACHE_PREFIX##*/}" "$@"\n')
    (tmp_path / "ccache").chmod(0o755)
    settings = ["namespace=mine", "debug=true", "prefix_command=distcc"]
    given = succeed("sycl-lower-cc", tmp_path / "ccache", *settings, "icpx", "-DA=1", "a.cpp").stdout
    assert re.fullmatch(r"minesycl-lower-\w+ sycl-lower-cc debug=true icpx -DA=1 a\.cpp\n", given)


def test_a_launcher_that_is_added_to_a_makefile_build(here, tmp_path, cmake):
    (tmp_path / "app").mkdir()
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.21)\nproject(p CXX)\nadd_subdirectory(app)"
    )
    lists = tmp_path / "app/CMakeLists.txt"
    lists.write_text(
        f"add_compile_options(-fsycl -O2)\nadd_link_options(-fsycl)\nadd_executable(app {WRONG_WITH_DPCPP_ALONE})\n"
    )
    modules = succeed("sycl-lower", "--cmake-dir").stdout.strip()
    succeed("cmake", "-B", "my build", "-DCMAKE_CXX_COMPILER=icpx", f"-DCMAKE_MODULE_PATH={modules}", **here)
    succeed("cmake", "--build", "my build", **here)

    [stock] = tmp_path.glob("my build/app/**/*.o")
    succeed("ar", "rc", "libstock.a", shutil.copy(stock, tmp_path / "stock.o"), **here)
    assert refusal(*LAUNCHED, "stock.o", **here).startswith("stock.o: error: this file was compiled without")
    assert "libstock.a: error: " in refusal(*LAUNCHED, "-L.", "-lstock", **here)
    succeed("sycl-lower-cc", "--allow-unlowered", *ICPX, "stock.o", **here)

    launchers = [f"-DCMAKE_CXX_{step}_LAUNCHER=sycl-lower-cc" for step in ("COMPILER", "LINKER")]
    succeed("cmake", "-B", "my build", *launchers, **here)
    succeed("cmake", "--build", "my build", "-j", "2", **here)
    assert succeed("my build/app/app", **here).stdout == "PASS\n"

    lists.write_text(lists.read_text() + "include(SyclLower)\nsycl_lower_targets(app DEVICE cpu)\n")
    succeed("cmake", "-B", "my build", "-UCMAKE_CXX_*_LAUNCHER", **here)
    assert (
        "Building CXX"
        in succeed(
            "make",
            "-n",
            "-f",
            "app/CMakeFiles/app.dir/build.make",
            "-C",
            "my build",
            stock.relative_to(tmp_path / "my build"),
            **here,
        ).stdout
    )


def test_cmake_builds_libraries_and_group_functions_across_files(here, tmp_path, cmake, ninja, ccache):
    modules = succeed("sycl-lower", "--cmake-dir").stdout.strip()
    settings = [f"-DCMAKE_MODULE_PATH={modules}", "-DCMAKE_CXX_COMPILER=icpx", "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache"]
    for generator, folder in (("Ninja", "ninja"), ("Unix Makefiles", "make")):
        succeed("cmake", "-S", E2E / "cmake_dpcpp", "-B", folder, "-G", generator, *settings, **here)
        succeed("cmake", "--build", folder, "-j", "2", **here)
        assert succeed(f"{folder}/app", **here).stdout == "PASS\n"

    objects = [*tmp_path.glob("ninja/**/app.cpp.o"), *tmp_path.glob("ninja/**/helper.cpp.o"), "ninja/libplugin.so"]
    bypass = attempt(*ICPX, *objects, "-o", "bypassed", **here)
    assert bypass.returncode and DEFERRAL_MARK in bypass.stderr
    assert not (tmp_path / "bypassed").exists()
    succeed(*LAUNCHED, *objects, "-Wl,-rpath,ninja", "-o", "linked", **here)
    assert succeed("./linked", **here).stdout == "PASS\n"

    succeed(*ICPX, "-O2", "-c", E2E / "cmake_dpcpp/helper.cpp", "-o", "stock.o", **here)
    assert "through sycl-lower-cc too" in refusal(*LAUNCHED, objects[0], "stock.o", objects[2], **here)


def test_a_group_function_of_another_file_is_refused_where_no_link_follows(here):
    assert "reverse" in refusal(*LAUNCHED, "-fsycl-device-only", E2E / "cmake_dpcpp/helper.cpp", **here)
