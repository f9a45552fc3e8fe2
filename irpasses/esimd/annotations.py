"""Stock clang knows nothing of ESIMD, so our header marks it with annotations."""

from irpasses.errors import LoweringError
from irpasses.esimd.markers import MARKER, WIDTH
from irpasses.esimd.pins import is_pin, mark_pin, quoted, read_pin
from irpasses.ir import Module, int_value
from irpasses.ir.annotations import Annotation, annotations, drop_annotations
from irpasses.passes import Pass

_REGISTER, _EXPLICIT_SIMD, _VECTORIZE = "sycl_register_num", "sycl_explicit_simd", "sycl_esimd_vectorize"
_TEXTS = (_REGISTER, _EXPLICIT_SIMD, _VECTORIZE)


class ReadEsimdAnnotations(Pass):
    """Turn ESIMD annotations into the markers that DPC++ writes.

    annotate("sycl_register_num", 2560)     =>    "genx_volatile" "genx_byte_offset"="2560"
    annotate("sycl_explicit_simd")          =>    !sycl_explicit_simd
    annotate("sycl_esimd_vectorize", 16)    =>    "CMGenxSIMT"="16"
    """

    name = "esimd-annotations"

    def apply(self, module: Module) -> None:
        for annotation in annotations(module):
            if annotation.text == _REGISTER:
                _pin(module, annotation)
            elif annotation.text in _TEXTS:
                _mark(module, annotation)
        drop_annotations(module, _TEXTS)


def _pin(module: Module, annotation: Annotation) -> None:
    variable = module.globals.get(annotation.symbol)
    if variable is None:
        raise _misplaced(annotation, "a global variable")
    offset = _number(annotation)
    if is_pin(variable) and (earlier := read_pin(module, variable, annotation.place)).offset != offset:
        raise LoweringError(f"pin {earlier} is also pinned at byte {offset}", "keep one offset", annotation.place)
    mark_pin(variable, offset)
    read_pin(module, variable, annotation.place)


def _mark(module: Module, annotation: Annotation) -> None:
    function = module.functions.get(annotation.symbol)
    if function is None:
        raise _misplaced(annotation, "a function or lambda")
    function.metadata.setdefault(MARKER, "!{}")
    if annotation.text == _VECTORIZE:
        function.attributes.set_string(WIDTH, str(_number(annotation)))


def _number(annotation: Annotation) -> int:
    number = int_value(annotation.arguments[0]) if len(annotation.arguments) == 1 else None
    if number is None:
        raise LoweringError(
            f"the annotation {annotation.text} of {quoted(annotation.symbol)} does not hold one integer",
            f'write [[clang::annotate("{annotation.text}", NUMBER)]]',
            annotation.place,
        )
    return number


def _misplaced(annotation: Annotation, kind: str) -> LoweringError:
    cause = f"{quoted(annotation.symbol)} has the annotation {annotation.text}, but is not {kind}"
    return LoweringError(cause, f"move the annotation to {kind}", annotation.place)
