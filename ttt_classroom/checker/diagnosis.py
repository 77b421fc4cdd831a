"""What a check tells a student about a wrong answer.

It always shows a case, what the answer did, and what is right. It names a cause only when the
evidence singles one out, since a false cause sends a student hunting for a bug that is not there.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from ttt.views.pictures import Picture

Draw = Callable[[], Picture | None]  # drawing is slow, so it waits until a panel needs it


@dataclass
class Diagnosis:
    """Each part is a sentence without its opening or its full stop, or is empty."""

    case: str  # the arguments, as text
    did: str  # goes on from the words "Your function"
    expected: str = ""
    seen: str = ""  # more facts, from which the student may find the cause
    cause: str = ""
    # Each line of the student's code in which one small change makes the check pass, and why.
    lines: dict[str, str] = field(default_factory=dict)
    hint: str = ""  # something that the exercise demands, for when no cause is known
    picture: Picture | None = field(default=None, compare=False)
    caption: str = ""  # the arguments that the picture does not show

    def sentences(self) -> list[tuple[str, str]]:
        """Each opening, with the words that follow it."""
        parts = [
            ("Your function", self.did),
            ("What is right:", self.expected),
            ("The check saw that", self.seen),
            ("Likely cause:", self.cause),
        ]
        if len(self.lines) == 1 or (self.lines and not self.cause):
            parts.append(("Look at", self._where_to_look()))
        elif not self.cause:
            parts.append(("Remember:", self.hint))
        return [(opening, _with_full_stop(words)) for opening, words in parts if words]

    def _where_to_look(self) -> str:
        places = " or ".join(f"`{line}`" for line in self.lines)
        fault, *others = self.lines.values()
        if others:
            return f"{places}. One small change at any one of them makes your function pass"
        if fault and not self.cause:
            return f"{places}. {fault}. With that put right, your function passes"
        return f"{places}. One small change there makes your function pass"

    def __str__(self) -> str:
        lines = [f"{opening} {words}" for opening, words in self.sentences()]
        return "\n".join([self.case, "", *lines]).strip()


def _with_full_stop(words: str) -> str:
    return words if words.endswith((".", "?")) else f"{words}."


class WrongAnswer(Exception):
    """What a check raises.

    `where` is the arguments of a call, or else some words. `mistake` is a key of the exercise's
    mistakes, or of `COMMON_MISTAKES`.
    """

    def __init__(
        self,
        where: tuple[object, ...] | str,
        did: str,
        expected: str = "",
        mistake: str = "",
        seen: str = "",
        draw: Draw | None = None,
    ) -> None:
        self.where, self.did, self.expected = where, did, expected
        self.mistake, self.seen, self.draw = mistake, seen, draw


class NotWrittenYet(Exception):
    """The answer is still the stub that came with the sheet."""


# Those that an answer to any exercise may make. Each says no more than the check can know.
COMMON_MISTAKES = {
    "never returns": "it has no `return`, and so gives None. Printing a value does not return it",
    "called": "the check needs the function itself. Give its name, with no brackets after it",
    "next state": "it returns the position after a move, and not the move",
    "number": "it returns a number, such as a value or a place in a list, and not a move",
    "several moves": "it returns a collection of moves, and must choose just one",
    "move and value": "it returns the move together with its value, and must return the move alone",
    "deeper move": "that move belongs to a position further on in the game, so a choice made "
    "deeper in the search has taken the place of the one made at the root",
    "taken square": "it chose a square that is taken. Choose only among `state.moves()`",
    "opposite": "every answer has the right size, but the wrong sign",
    "remembers": "it gives different answers to the same question, so it uses chance, or keeps "
    "something from one call to the next. A global list or dict is made only once, and so is a "
    "default argument",
    "endless recursion": "it goes on calling itself, and never reaches a case that stops",
    "one game": "it asks for something that only some games have, and it must work for any. Use "
    "only `player`, `winner`, `over`, `moves()`, `play()` and `utility()`",
    "library": "it calls one of the library's searchers. They do not run inside a check, so write "
    "your own",
}
