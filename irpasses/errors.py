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
