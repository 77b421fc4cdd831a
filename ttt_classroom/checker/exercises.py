"""The list of exercises, to which each check adds itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ttt.imports import late_import
from ttt.views.pictures import Picture

Check = Callable[[Any], None]  # given an `Attempt`, it returns, or raises `WrongAnswer`

CALL_SECONDS = 4.0  # of the processor's time. Right answers take under a tenth of each
TOTAL_SECONDS = 60.0


@dataclass(frozen=True)
class Exercise:
    parameters: tuple[str, ...]  # of the function that the student writes
    check: Check
    mistakes: Mapping[str, str] = field(default_factory=dict)  # each cause that it can state
    hint: str = ""
    points_to_lines: bool = True  # not where a changed answer could pass by luck
    planted: tuple[str, ...] = ()  # the keys of mistakes whose lines the student has to find
    call_seconds: float = CALL_SECONDS
    total_seconds: float = TOTAL_SECONDS
    draw_search: Callable[[Any], list[Picture]] | None = None  # given an `Attempt`, for draw=True


EXERCISES: dict[str, Exercise] = {}

# The modules in `checks`. Importing one registers its exercises.
TOPICS = (
    "boards", "games", "chance", "monte_carlo", "search", "pruning", "squares", "experiments",
    "othello", "strategy", "gradients", "networks", "training", "bandits", "tree_search",
    "self_play", "alphazero", "dice",
)  # fmt: skip


def load_checks() -> None:
    """They wait until they are needed, to keep `import ttt` quick."""
    for topic in TOPICS:
        late_import(f"ttt_classroom.sheets.{topic}")


def check_of(*parameters: str, **settings: Any) -> Callable[[Check], Check]:
    """Register a check under its function's name. The settings are `Exercise`'s other fields."""

    def register(check: Check) -> Check:
        EXERCISES[check.__name__] = Exercise(parameters, check, **settings)
        return check

    return register
