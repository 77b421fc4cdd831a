"""How a lesson holds its text to its results."""


class ClaimFailed(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """A notebook shows this in place of a traceback, which would point at no fault."""
        return [str(self)]


def claim(holds: object, words: str) -> None:
    """Pass in silence, or say which of the lesson's statements is not true of this run."""
    if not holds:
        raise ClaimFailed(
            f"The lesson says that {words}, and that is not so in this run.\n"
            "If you have changed something above, that may be why. Carry on from the next cell."
        )
