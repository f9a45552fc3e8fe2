"""The one way in which input is refused."""


class LoweringError(Exception):
    """Input that cannot be lowered correctly, with its cause, its place and a remedy."""

    def __init__(self, cause: str, remedy: str, place: str = "") -> None:
        super().__init__(cause, remedy, place)
        self.cause = cause
        self.remedy = remedy
        self.place = place

    def __str__(self) -> str:
        prefix = f"{self.place}: " if self.place else ""
        return f"{prefix}error: {self.cause}\n  remedy: {self.remedy}"

    @staticmethod
    def of(error: Exception) -> "LoweringError":
        """What a user is told of any exception."""
        if isinstance(error, LoweringError):
            return error
        if isinstance(error, RecursionError):
            return LoweringError("types, constants or calls are nested too deeply", "keep nesting under 500 levels")
        if isinstance(error, MemoryError):
            return LoweringError("out of memory", "split the input, or give the process more memory")
        import traceback

        frames = traceback.extract_tb(error.__traceback__)[-3:]
        where = " < ".join(f"{frame.filename.rpartition('/')[2]}:{frame.lineno}" for frame in reversed(frames))
        return LoweringError(f"internal error: {error!r} at {where}", "report this as a bug, with the input")


class NeedsLinking(LoweringError):
    """Group code that spans files. It can be lowered once the device code is linked."""

    REMEDY = "define it in a header as inline or static, or link the device code before lowering it"
