"""The header's classes, and the standard library with each compiler's own headers."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import irpasses

FOLDER = Path(__file__).parent
ONE = {"groups": 1, "group_size": 1}


def checked_kernels(name):
    return re.findall(r"^CHECKED\((\w+)\)", (FOLDER / name).read_text(), re.MULTILINE)


@cache
def program_of(build, name, clang=None):
    return build(FOLDER / name, clang=clang)


def run_checks(kernel):
    right, wrong = np.zeros((2, 1), np.int32)
    kernel(1, right, **ONE)
    assert not right[0], f"the check in line {right[0]} failed"
    kernel(0, wrong, **ONE)
    assert wrong[0], "the checks hold for other numbers too"


@pytest.mark.parametrize("name", checked_kernels("values.cpp"))
def test_the_header(build, name):
    run_checks(program_of(build, "values.cpp")[name])


@pytest.mark.parametrize("name", checked_kernels("standard.cpp"))
def test_the_standard_library(build, each_clang, name):
    run_checks(program_of(build, "standard.cpp", each_clang)[name])


def test_complex_functions(build, each_clang):
    z = np.array([0.3 + 0.4j, -1.5 + 2j, 2 - 0.7j, -0.2 - 3j, complex(-4, 0.0), complex(-4, -0.0)])
    w, out = 1.5 - 0.5j, np.zeros((len(z), 20), np.complex64)
    program_of(build, "standard.cpp", each_clang).complex_functions(z.astype("c8"), w, out, groups=1, group_size=len(z))
    names = "exp log sqrt sin cos tan sinh cosh tanh arcsin arccos arctan arcsinh arccosh arctanh"
    wanted = [z * w, w / z, z**w, z, w / z, *(getattr(np, name)(z) for name in names.split())]
    np.testing.assert_allclose(out.T, wanted, rtol=1e-5)


def test_a_throw_of_the_library_is_an_assertion_at_the_callers_line(build, each_clang):
    kernel, out = program_of(build, "standard.cpp", each_clang).look_up, np.zeros(1, np.int32)
    line = (FOLDER / "standard.cpp").read_text().partition("// out_of_range")[0].count("\n") + 1
    kernel(1, out, **ONE)
    assert out[0] == 6
    with pytest.raises(irpasses.KernelError, match=rf"standard\.cpp:{line}: .*std::out_of_range"):
        kernel(2, out, **ONE)


def test_what_no_device_can_do_is_refused_at_its_line(build):
    cases = {
        "*out = size_t(new int[*out]);": "allocate memory, as 'new'",
        "*out = size_t(malloc(*out));": "allocate memory with 'malloc'",
        "if (*out) throw failure();": "use 'throw'",
        'puts("text");': "do I/O with 'puts'",
        "*out = rand();": "random numbers",
    }
    source = "#include <sycl/sycl.hpp>\n#include <stdio.h>\n#include <stdlib.h>\nstruct failure { ~failure() {} };\n"
    source += "".join(f"SYCL_LOWER_KERNEL void k{n}(int *out) {{ {code} }}\n" for n, code in enumerate(cases))
    program = build(source)
    for n, cause in enumerate(cases.values()):
        with pytest.raises(irpasses.LoweringError, match=rf":{n + 5}:\d+: error: a kernel cannot .*{cause}"):
            program[f"k{n}"](np.zeros(1, np.int32), **ONE)


STREAMS = """#include <sycl/sycl.hpp>
using namespace sycl;
SYCL_LOWER_KERNEL void formats(group<1> g, stream out) {
  out << setw(3) << 1 << "," << 2.5f << setw(0) << mint2(3, 4) << g;
  g.parallel_for_work_item(range<1>(1), [&](h_item<1> it) { out << it; });
}
SYCL_LOWER_KERNEL void copies(group<1> g, stream out) {
  stream copy = out, *both[] = {&out, &copy};
  g.parallel_for_work_item(range<1>(20), [&](h_item<1> it) {
    size_t i = it.get_local_id(0);
    if (i == 99) copy = out;
    *both[i % 2] << "item " << i;
    copy << " of " << 20 << endl;
  });
}"""


def test_streams(build):
    program, formats, copies = build(STREAMS), irpasses.Stream(), irpasses.Stream()
    program.formats(formats, groups=1, group_size=2)
    assert formats.text == (
        "  1,2.5{3, 4}group(id: {0}, global_range: {2}, local_range: {2}, group_range: {1})h_item(\n"
        "  global item(range: {2}, id: {0})\n  logical local item(range: {1}, id: {0})\n"
        "  physical local item(range: {2}, id: {0})\n)"
    )
    program.copies(copies, groups=1, group_size=3)
    assert sorted(copies.text.splitlines()) == sorted(f"item {i} of 20" for i in range(20))


def test_accessors_of_one_element_and_conversions_to_const(build):
    source = """#include <sycl/sycl.hpp>
    using namespace sycl;
    int last(accessor<const int, 2> all) { return *all.rbegin(); }
    SYCL_LOWER_KERNEL void add(group<1> g, accessor<int, 2> in, accessor<int, 0, access_mode::read> step,
                               local_accessor<int, 0> shared, accessor<int, 0> out) {
      shared = last(in) + step;
      g.parallel_for_work_item([&](h_item<1> it) {
        if (it.get_local_id(0) == 3) out = shared + *raw_global_ptr<int>(in) + 100 * (in == in) + 1000 * out.size();
      });
    }"""
    out = np.zeros((), np.int32)
    build(source).add(np.int32([[1, 2], [3, 4]]), np.int32([20]), 1, out, groups=1, group_size=4)
    assert out == 1125


def test_the_query_tells_the_size_of_sub_groups_that_the_kernel_sees(build):
    source = """#include <sycl/sycl.hpp>
    SYCL_LOWER_KERNEL void ask(sycl::nd_item<1> it, unsigned *out) {
      out[it.get_local_id(0)] = it.get_sub_group().get_max_local_range()[0];
    }"""
    kernel, out = build(source).ask, np.zeros(64, np.uint32)
    kernel(out, groups=1, group_size=64)
    assert (out == kernel.max_sub_group_size(64)).all()
