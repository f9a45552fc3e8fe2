"""LLVM's code generators."""

from typing import Any

import llvmlite.binding as binding


def machine_for(triple: str, level: int, cpu: str = "", features: str = "") -> Any:
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    return binding.Target.from_triple(triple).create_target_machine(cpu, features, level, codemodel="default")


def set_option(option: str) -> None:
    """One of LLVM's own command-line options. It holds for the rest of the process."""
    binding.set_option("sycl-lower", option)


def optimise(native: Any, machine: Any) -> None:
    """LLVM's -O3, with the target's own passes and costs."""
    builder = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(speed_level=3))
    builder.getModulePassManager().run(native, builder)


def link_library(native: Any, bitcode: bytes) -> None:
    """Give `native` internal copies of the functions that it needs from a library."""
    library = binding.parse_bitcode(bitcode, native._context)
    library.triple, library.data_layout = native.triple, native.data_layout
    offered = {function.name for function in library.functions if not function.is_declaration}
    for name in offered:
        library.get_function(name).linkage = "linkonce_odr"  # the linker takes only those in use
    native.link_in(library)
    for function in native.functions:
        if function.name in offered:
            function.linkage = "internal"
