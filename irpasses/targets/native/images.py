"""Images of two dimensions, which are read as "Image Addressing and Filtering" in the OpenCL C specification says."""

from collections.abc import Callable
from functools import partial

from irpasses.ir import I8, I32, I64, ArrayType, Call, Function, Instruction, IntType, Module, PointerType, Space, Type
from irpasses.ir.code import Code, Term, nothing, rewrite
from irpasses.ir.names import qualified_name
from irpasses.ir.numbers import FLOAT, HALF, is_float
from irpasses.ir.types import SAMPLER, is_image, scalar_of
from irpasses.targets.builtins.conversions import convert
from irpasses.targets.builtins.images import CONSTANT_SAMPLER, image_kind
from irpasses.targets.builtins.library import library
from irpasses.targets.features import Unsupported
from irpasses.targets.kernels import KernelPass
from irpasses.targets.native.interface import ADDRESSING, CHANNEL_TYPES, FILTERING, NORMALIZED, ImageWords
from irpasses.transforms.retype import retype

_ORDER_R, _ORDER_RG, _ORDER_RGBA = 0x10B0, 0x10B2, 0x10B5
_ADDRESSING_BITS = 0xE


class LowerImages(KernelPass):
    """Make an image a struct that describes its pixels and a sampler a number, and write out each access."""

    name = "lower-images"

    def apply(self, module: Module) -> None:
        if any(is_image(a.type) or a.type == SAMPLER for f in module.functions.values() for a in f.arguments):
            super().apply(module)
            retype(module, lambda type_: PointerType() if is_image(type_) else I32 if type_ == SAMPLER else type_, {})
            for kernel in module.kernels():
                rewrite(module, kernel, _write_out)

    def apply_to(self, module: Module, kernel: Function) -> None:
        for image in (argument for argument in kernel.arguments if is_image(argument.type)):
            if image_kind(image.type)[0] != "image2d":
                cause = "the native back end has only images of two dimensions"
                raise Unsupported(cause, "pass a pyopencl.Image, which runs the kernel on its device")
            image.attributes.update(byval=f"({ArrayType(len(ImageWords._fields), I64)})", align=" 8")


def _write_out(code: Code, call: Instruction) -> Term | None:
    name = qualified_name(call.callee) if isinstance(call, Call) else ""
    if not (name.startswith(("read_image", "write_image", "get_image_")) or name == CONSTANT_SAMPLER):
        return None
    first, *rest = map(code.term, call.operands[:-1])
    if name == CONSTANT_SAMPLER:
        return first
    image = _Image(first)
    if name.startswith("read_image"):
        sampler = rest[0] if rest[1:] else code.int32(0)
        return image.read(sampler, rest[-1].to(FLOAT, signed=True), call.type)
    if name.startswith("write_image"):
        image.write(*rest)
        return nothing(code)
    order = image.channels.test("eq", 1).select(
        _ORDER_R, image.channels.test("eq", 2).select(_ORDER_RG, code.int32(_ORDER_RGBA))
    )
    answers = {"width": [image.width], "height": [image.height], "dim": [image.width, image.height]}
    answers |= {"channel_data_type": [image.channel_type], "channel_order": [order]}
    return code.join(call.type, answers[name.removeprefix("get_image_")])


class _Image:
    def __init__(self, words: Term) -> None:
        self.code = words.code
        self.pixels = words.load(PointerType(Space.GLOBAL))
        self.width, self.height, self.channels, self.channel_type = (
            words.step(I64, n).load(I64).to(I32) for n in range(1, len(ImageWords._fields))
        )

    def read(self, sampler: Term, at: Term, type_: Type) -> Term:
        code, sizes = self.code, (self.width, self.height)
        is_linear = (sampler & FILTERING["linear"]).test("ne", 0)
        axes = [_Axis(sampler, is_linear, coordinate, size) for coordinate, size in zip(at.lanes(), sizes, strict=True)]
        if not is_float(type_):
            return code.join(type_, self._texel(axes[0].index(code.int32(0)), axes[1].index(code.int32(0)), I32))

        def add_corner(corner: Term, *totals: Term) -> list[Term]:
            steps = (corner & 1, corner >> 1)
            weight = axes[0].weight(steps[0]) * axes[1].weight(steps[1])
            texel = self._texel(axes[0].index(steps[0]), axes[1].index(steps[1]), FLOAT)
            sums = (total + weight * channel for total, channel in zip(totals, texel, strict=True))
            return [is_linear & corner.test("ne", 3), corner + 1, *sums]

        return code.join(type_, code.loop([code.int32(0), *[code.number(FLOAT, -0.0)] * 4], add_corner)[1:])

    def write(self, at: Term, texel: Term) -> None:
        code, (x, y) = self.code, at.lanes()
        first = (y.to(I64) * self.width.to(I64) + x.to(I64)) * self.channels.to(I64)

        def store(element: IntType) -> list[Term]:
            def store_channel(n: Term) -> list[Term]:
                channel = code.emit("extractelement", scalar_of(texel.type), texel, n)
                self.pixels.step(element, first + n.to(I64)).store(self._encode(channel, element))
                return []

            return code.count(code.int32(0), self._holds(x, y).select(self.channels, 0), 1, store_channel)

        self._by_element(store)

    def _holds(self, x: Term, y: Term) -> Term:
        return x.test("ult", self.width) & y.test("ult", self.height)

    def _by_element(self, access: Callable[[IntType], list[Term]]) -> list[Term]:
        choose, is_short = self.code.choose, self._has_type("INT16", "HALF")
        wider = partial(choose, is_short, partial(access, IntType(16)), partial(access, I32))
        return choose(self._has_type("INT8"), partial(access, I8), wider)

    def _has_type(self, *words: str) -> Term:
        chosen = sum(1 << number % 32 for name, number in CHANNEL_TYPES.items() if any(word in name for word in words))
        return (self.code.int32(chosen) >> (self.channel_type & 31) & 1).test("ne", 0)

    def _texel(self, x: Term, y: Term, scalar: Type) -> list[Term]:
        """Outside the image, and for channels that it lacks: (0, 0, 0, 1), or all 0 for an image with alpha."""
        code, is_inside = self.code, self._holds(x, y)
        first = is_inside.select(y.to(I64) * self.width.to(I64) + x.to(I64), 0) * self.channels.to(I64)
        places = [first + self.channels.test("ugt", n).select(code.number(I64, n), 0) for n in range(4)]

        def load(element: IntType) -> list[Term]:
            return [self._decode(self.pixels.step(element, place).load(element), scalar) for place in places]

        channels = self._by_element(load)
        absent = [*[code.number(scalar, 0)] * 3, self.channels.test("ult", 4).to(scalar)]
        return [(is_inside & self.channels.test("ugt", n)).select(channels[n], absent[n]) for n in range(4)]

    def _encode(self, channel: Term, element: IntType) -> Term:
        if element == I32:
            return channel.encoding()
        if not is_float(channel.type):
            unsigned, signed = (convert(channel, sign, element, sign, saturate=True) for sign in (False, True))
            return self._has_type("UNSIGNED").select(unsigned, signed)
        scaled = convert(channel * ((1 << element.bits) - 1), True, element, False, saturate=True, mode="rte")
        return scaled if element == I8 else self._has_type("HALF").select(channel.to(HALF).encoding(), scaled)

    def _decode(self, bits: Term, scalar: Type) -> Term:
        if bits.type == I32:
            return bits.cast("bitcast", scalar)
        if scalar == I32:
            return self._has_type("UNSIGNED").select(bits.to(I32), bits.to(I32, signed=True))
        if bits.type == I8:
            return bits.to(FLOAT) / 255
        return self._has_type("HALF").select(bits.cast("bitcast", HALF).to(FLOAT), bits.to(FLOAT) / 65535)


class _Axis:
    """One coordinate of a read. A step of 1 is the second texel of a linear filter."""

    def __init__(self, sampler: Term, is_linear: Term, coordinate: Term, size: Term) -> None:
        self._is = {name: (sampler & _ADDRESSING_BITS).test("eq", bits) for name, bits in ADDRESSING.items()}
        self._size, extent = size, size.to(FLOAT)
        mirrored = library("fabs", coordinate - library("rint", coordinate * 0.5) * 2)
        repeated = coordinate - library("floor", coordinate)
        place = self._is["repeat"].select(repeated, self._is["mirrored_repeat"].select(mirrored, coordinate))
        place = (sampler & NORMALIZED).test("ne", 0).select(place * extent, place)
        place = library("fmin", library("fmax", is_linear.select(place - 0.5, place), place.like(-2)), extent + 1)
        below = library("floor", place)
        self._first, self._share = below.to(I32, signed=True), is_linear.select(place - below, 0)

    def index(self, step: Term) -> Term:
        index, size = self._first + step, self._size
        wrapped = index.test("slt", 0).select(index + size, index.test("sge", size).select(index - size, index))
        at_edge = library("min", library("max", index, index.like(0)), size - 1)
        return self._is["clamp"].select(index, self._is["repeat"].select(wrapped, at_edge))

    def weight(self, step: Term) -> Term:
        return step.test("ne", 0).select(self._share, 1 - self._share)
