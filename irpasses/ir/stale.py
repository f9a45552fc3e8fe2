"""Turns the use of an object that is no longer part of its module into an error."""

from typing import NoReturn

from irpasses.ir.module import Module


class StaleError(RuntimeError):
    """A bug in a pass: it kept an object across `llvm.run_passes`."""


class _Stale:
    """Only a symbol's name can still be read, to look its successor up."""

    def __getattr__(self, attribute: str) -> NoReturn:
        raise StaleError(f"'{attribute}' of an object that run_passes has replaced: look it up in the module again")

    def __setattr__(self, attribute: str, value: object) -> NoReturn:
        self.__getattr__(attribute)


def invalidate(module: Module) -> None:
    """Make every symbol, argument, block and instruction that `module` has now refuse any further use."""
    for function in module.functions.values():
        for argument in function.arguments:
            _retire(argument)
        for block in function.blocks if function.body_text is None else ():
            for instruction in block.instructions:
                _retire(instruction)
            _retire(block)
    for symbol in module.symbols():
        name = symbol.name
        _retire(symbol)
        vars(symbol)["name"] = name


def _retire(entity: object) -> None:
    entity.__dict__ = {}
    entity.__class__ = _Stale
