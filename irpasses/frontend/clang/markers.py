"""Turns the annotations of our header into the markers that all other passes read."""

from irpasses.analysis.flat import GROUP_SCOPE, ITEM_SCOPE, REGION
from irpasses.errors import LoweringError
from irpasses.ir import Module, int_value
from irpasses.ir.annotations import annotations, drop_annotations
from irpasses.passes import Pass

KERNEL = "sycl_kernel"
SPECIAL_CLASS = "sycl_special_class"
DIMENSIONS = "sycl_dimensions"
REQUIRED_SIZE = "sycl_reqd_work_group_size"
REQUIRED_SUB_GROUP_SIZE = "sycl_reqd_sub_group_size"
PROBE = "sycl_unoptimised"
"""Marks a function whose one variable is gone if the optimiser has run."""
FOR_WRAPPERS = (DIMENSIONS, REQUIRED_SIZE, REQUIRED_SUB_GROUP_SIZE)
_MARKERS = (KERNEL, GROUP_SCOPE, SPECIAL_CLASS, PROBE, REGION, ITEM_SCOPE, *FOR_WRAPPERS)


class MarkAnnotations(Pass):
    """Turn clang's annotations into markers.

    [[clang::annotate("work_group_scope")]] void f()    =>    define void @f() !work_group_scope !{}
    """

    name = "mark-annotations"

    def apply(self, module: Module) -> None:
        for annotation in annotations(module):
            if annotation.text not in _MARKERS:
                continue
            function = module.functions.get(annotation.symbol)
            numbers = [int_value(argument) for argument in annotation.arguments]
            if function is None or None in numbers:
                cause = f"the annotation '{annotation.text}' belongs on a function, and takes only numbers"
                raise LoweringError(cause, "remove it", annotation.place)
            if any(number is not None and not 0 < number < 1 << 31 for number in numbers):
                cause = f"'{annotation.text.removeprefix('sycl_')}' has a number that is out of range"
                raise LoweringError(cause, "give it positive numbers of 31 bits", annotation.place)
            if not function.is_declaration:
                function.metadata[annotation.text] = module.metadata.add_tuple(*(f"i32 {n}" for n in numbers))
        drop_annotations(module, _MARKERS)
