"""Connects the image reads of our header to the kernel's image and sampler arguments."""

from collections.abc import Sequence
from itertools import product

from irpasses.errors import LoweringError
from irpasses.frontend.clang.arguments import IMAGE
from irpasses.ir import Block, Builder, Call, Function, Module, Type, Value, VectorType, int_value
from irpasses.ir.edit import split_block
from irpasses.ir.source import place_of
from irpasses.ir.symbols import remove_unused
from irpasses.ir.types import SAMPLER
from irpasses.passes import Pass

_READS = {
    f"__sycl_lower_{name}": f"_Z{len(name)}{name}14ocl_image2d_ro11ocl_samplerDv2_f"
    for name in ("read_imagef", "read_imagei", "read_imageui")
}


class BindImages(Pass):
    """Replace the argument numbers that stand for images and samplers with those arguments.

    __sycl_lower_read_imagef(0, 3, x, y)    =>    read_imagef(%argument0, %argument3, <x, y>)
    """

    name = "bind-images"

    def apply(self, module: Module) -> None:
        if _READS.keys().isdisjoint(module.functions):
            return
        for function in module.mentioning(_READS):
            for call in function.calls():
                if call.callee in _READS:
                    _bind(module, function, call)
        remove_unused(module, _READS)


def _bind(module: Module, function: Function, call: Call) -> None:
    image, sampler, x, y = call.arguments
    pairs = list(product(_candidates(function, image, IMAGE), _candidates(function, sampler, SAMPLER)))
    if not pairs:
        cause = "the image or the sampler of this read is not an argument of the kernel"
        remedy = "pass both to the kernel, and do not read images in a recursive function"
        raise LoweringError(cause, remedy, place_of(module, function, call))
    builder = Builder(call)
    point = builder.join(VectorType(2, x.type), [x, y])
    read = module.declare(_READS[call.callee], call.type, [IMAGE, SAMPLER, point.type], "nounwind", "memory(read)")
    # OpenCL has no variables of these types, so where the choice is made at run time, each pair gets its own read.
    results: list[tuple[Value, Block]] = []
    rest = split_block(function, call, "read.done") if len(pairs) > 1 else None
    if rest:
        builder.block.terminator.erase()
        builder = Builder(builder.block)
    for pair in pairs:
        if rest and pair != pairs[-1]:
            chosen, other = Block("read"), Block("read.other")
            position = function.blocks.index(rest)
            function.blocks[position:position] = chosen, other
            is_image, is_sampler = builder.icmp("eq", image, pair[0]), builder.icmp("eq", sampler, pair[1])
            builder.branch(builder.binary("and", is_image, is_sampler), chosen, other)
            reader, builder = Builder(chosen), Builder(other)
        else:
            reader = builder
        results.append((reader.call(read, [*(function.arguments[n] for n in pair), point]), reader.block))
        if rest:
            reader.jump(rest)
    function.replace({call: Builder(call).phi(call.type, *results) if rest else results[0][0]})


def _candidates(function: Function, handle: Value, type_: Type) -> Sequence[int]:
    """The numbers of the arguments that `handle` may stand for."""
    numbers = [number for number, argument in enumerate(function.arguments) if argument.type == type_]
    return [number for number in numbers if int_value(handle) in (None, number)]
