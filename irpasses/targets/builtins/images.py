"""Images and samplers, as the functions of OpenCL C."""

import re

from irpasses.ir import I32, VOID, Call, Instruction, Type, VectorType
from irpasses.ir.code import Term
from irpasses.ir.names import demangle, qualified_name
from irpasses.ir.numbers import FLOAT, is_float, lanes_of
from irpasses.ir.types import SAMPLER, is_image, scalar_of
from irpasses.spmd.mangling import Parameter, mangle
from irpasses.targets.builtins.library import parameter_for
from irpasses.targets.builtins.rules import Site, Table

TABLE = Table()
CONSTANT_SAMPLER = "__translate_sampler_initializer"
_ACCESS = re.compile(r"((?:read|write)_image)|__spirv_Image(?:SampleExplicitLod|Read|Fetch|Write)")
_DIMENSIONS = {"0": "1d", "1": "2d", "2": "3d", "5": "1d_buffer"}
_ACCESSES = ("ro", "wo", "rw")
_FIRST_ENUMERATOR = {"Format": 0x10D0, "Order": 0x10B0}


def image_kind(type_: Type) -> tuple[str, str]:
    """Such as "image2d_array" and "ro"."""
    _, _, dimensions, depth, arrayed, _, _, _, access = (word.strip(" )") for word in type_.text.split(","))
    kind = f"image{_DIMENSIONS[dimensions]}{'_array' * (arrayed == '1')}{'_depth' * (depth == '1')}"
    return kind, _ACCESSES[int(access)]


def texel_type(access: Instruction) -> str:
    """What a read or a write of an image gives or takes: "float", "int" or "uint". Empty for anything else."""
    if not isinstance(access, Call) or not (found := _ACCESS.match(qualified_name(access.callee))):
        return ""
    is_write, spelled = access.type == VOID, demangle(access.callee)
    if is_float(access.arguments[-1 if found[1] else 2].type if is_write else access.type):
        return "float"
    # Of a read, only the template's arguments or a suffix of the name tell the sign.
    name = spelled if is_write else spelled.partition("(")[0]
    return "uint" if any(sign in name for sign in ("unsigned", "_Ru", "imageui")) else "int"


def _parameter(type_: Type, unsigned: bool) -> Parameter:
    if is_image(type_):
        return Parameter("ocl_{}_{}".format(*image_kind(type_)))
    return Parameter("ocl_sampler") if type_ == SAMPLER else parameter_for(type_, unsigned)


def _call(name: str, result: Type, *arguments: Term, unsigned: bool = False) -> Term:
    """`unsigned` is said of the last argument."""
    parameters = [_parameter(argument.type, unsigned and argument is arguments[-1]) for argument in arguments]
    return arguments[0].code.call(mangle(name, parameters), result, *arguments, attributes=("nounwind",))


def _four_lanes(term: Term) -> Term:
    lanes = term.lanes()
    if len(lanes) == 4:
        return term
    return term.code.join(VectorType(4, lanes[0].type), [*lanes, *[lanes[0].like(0)] * 3][:4])


def _coordinates(term: Term) -> Term:
    return _four_lanes(term) if lanes_of(term.type) == 3 else term


def _suffix(texel: Type, unsigned: bool) -> str:
    return "f" if is_float(texel) else "ui" if unsigned else "i"


def _read(site: Site, *arguments: Term) -> Term:
    unsigned = texel_type(site.call) == "uint"
    texel = VectorType(4, FLOAT if is_float(site.type) else I32)
    result = _call(f"read_image{_suffix(site.type, unsigned)}", texel, *arguments).to(site.type, not unsigned)
    return result if result.type == site.type else site.code.join(site.type, result.lanes()[: lanes_of(site.type)])


@TABLE.rule(rf"(?:read|write)_image(?:f|i|ui)|get_image_\w+|{CONSTANT_SAMPLER}")
def _opencl(site: Site) -> None:
    if site.type != SAMPLER and not is_image(site.arguments[0].type):
        raise site.refuse("is given an image in another target's form", "compile the source for spir64")


@TABLE.rule("__spirv_SampledImage")
def _pair(site: Site) -> None:
    site.call.attributes["memory"] = "(none)"  # each read takes the pair apart, and then it is dead


@TABLE.rule(r"__spirv_ImageSampleExplicitLod(?:_R\w+)?")
def _sample(site: Site) -> Term:
    pair = site.call.arguments[0]
    if not isinstance(pair, Call):
        raise site.refuse("is given an image or sampler that is chosen at run time", "read from each in its own branch")
    return _read(site, *map(site.code.term, pair.arguments), _coordinates(site.arguments[1]))


@TABLE.rule(r"__spirv_Image(?:Read|Fetch)(?:_R\w+)?")
def _fetch(site: Site) -> Term:
    return _read(site, site.arguments[0], _coordinates(site.arguments[1]))


@TABLE.rule("__spirv_ImageWrite")
def _write(site: Site) -> Term:
    image, where, texel = site.arguments[:3]
    unsigned = site.is_unsigned(2) or "unsigned" in demangle(site.call.callee)
    texel = _four_lanes(texel.to(FLOAT if is_float(texel.type) else I32, not unsigned))
    name = f"write_image{_suffix(texel.type, unsigned)}"
    return _call(name, site.type, image, _coordinates(where), texel, unsigned=unsigned)


@TABLE.rule(r"__spirv_ImageQuerySize(?:Lod)?(?:_R\w+)?")
def _size(site: Site) -> Term:
    image, index = site.arguments[0], site.code.module.layout.index_type()
    kind = image_kind(image.type)[0]
    names = ["width", "height", "depth"][: int(kind[5])] + ["array_size"] * ("array" in kind)
    sizes = [_call(f"get_image_{name}", index if name == "array_size" else I32, image) for name in names]
    return site.code.join(site.type, [size.to(scalar_of(site.type)) for size in sizes[: lanes_of(site.type)]])


@TABLE.rule("__spirv_ImageQuery(Format|Order)")
def _format(site: Site) -> Term:
    name = "get_image_channel_data_type" if site[1] == "Format" else "get_image_channel_order"
    return _call(name, I32, site.arguments[0]) - _FIRST_ENUMERATOR[site[1]]
