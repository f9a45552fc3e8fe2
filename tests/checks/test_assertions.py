"""A failed assertion on each OpenCL driver, in each of its forms."""

import subprocess
import sys

import pytest

_SCRIPT = '''
import sys, numpy as np, pyopencl as cl, pyopencl.array, pytest, irpasses
program = irpasses.build("""#include <assert.h>
#include <sycl_lower.hpp>
SYCL_LOWER_KERNEL void k(sycl::group<1> g, int *x, int limit) {
  g.parallel_for_work_item([&](sycl::h_item<1> it) { int &own = x[it.get_global_id(0)]; assert(own < limit); own++; });
}""", form=sys.argv[1], device="any")
sizes, failure = dict(groups=2, group_size=8), "<stdin>:4: assertion `own < limit` failed"
with pytest.raises(irpasses.KernelError, match=failure):
    program.k(np.arange(16, dtype="i4"), 15, **sizes)
x = pyopencl.array.zeros(program.queue, 16, "i4")
gate = cl.UserEvent(program.context)
passing = program.k(x, 1, **sizes, wait_for=[gate])
failing = program.k(x, 1, **sizes, wait_for=[passing])
gate.set_status(cl.command_execution_status.COMPLETE)
with pytest.raises(irpasses.KernelError, match=failure):
    failing.wait()
passing.wait()
cl.wait_for_events([passing, failing])
assert passing.profile.end > passing.profile.start and (x.get() == 1).all() and program.k.native.num_args == 2
'''


@pytest.mark.parametrize("form", ["cl", "spirv"])
def test_it_is_raised_by_the_call_that_waits_or_else_by_the_event(device_env, form):
    done = subprocess.run([sys.executable, "-c", _SCRIPT, form], env=device_env, capture_output=True, timeout=300)
    assert not done.returncode, done.stderr.decode()
