"""Tells the host of a failed assertion. CUDA's own way would leave the device unusable for the rest of the process."""

from irpasses.ir import Function, Module, Space
from irpasses.passes import Options
from irpasses.targets.kernels import KernelPass
from irpasses.targets.ptx.launch import add_hidden_parameters, hidden_parameters
from irpasses.targets.reports import report_failures


class ReportFailures(KernelPass):
    """Add CUDA's hidden parameters; the first item to fail an assertion or to trap writes a report through one."""

    name = "cuda-report-failures"

    @classmethod
    def is_wanted(cls, options: Options) -> bool:
        return options.target.is_cuda

    def apply_to(self, module: Module, kernel: Function) -> None:
        add_hidden_parameters(kernel)
        report_failures(module, kernel, hidden_parameters(kernel).report, Space.GLOBAL)
