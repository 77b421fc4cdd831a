"""What an agent refuses, and the words that it refuses in."""

import math
from contextvars import ContextVar
from numbers import Real

from ttt.compiled.evaluators import NetworkHeuristic
from ttt.core.state import CHANCE, DRAW, Heuristic, State, choices
from ttt.games.heuristics import FeatureHeuristic
from ttt.games.registry import is_built_in
from ttt.games.validation import require_game

# While an exercise is checked, this holds the reason why the library may not search.
refusal: ContextVar[str | None] = ContextVar("refusal", default=None)

# The library's ready-made strong players that this process has used. A class tournament asks.
used: set[str] = set()


def require_permission_to_search() -> None:
    reason = refusal.get()
    if reason:
        raise RuntimeError(reason)


def require_unfinished(state: State) -> None:
    if not is_built_in(state):
        require_game(state)
    if state.over:
        is_doubtful = state.winner == DRAW and not is_built_in(state)
        hint = (
            " (its winner is 0, which is ttt.DRAW; in play it must be None)" if is_doubtful else ""
        )
        raise ValueError(f"the game is over{hint}, so there is no move to choose")


def require_turn(state: State, searches: bool = True) -> None:
    """Refuse a position in which there is no move to choose."""
    if searches:
        require_permission_to_search()
    require_unfinished(state)
    if is_built_in(state):
        return
    if state.player == CHANCE:
        raise ValueError(
            "the dice are about to be rolled (the player is ttt.CHANCE), so there is no move to "
            "choose. Play one of state.chances() first, and then ask ttt.Expectimax or ttt.MCTS"
        )
    choices(state)


def require_agent(agent: object) -> None:
    if isinstance(agent, type):
        raise TypeError(f"expected an agent, not a class: write {agent.__name__}() with brackets")
    if not callable(agent):
        raise TypeError(f"an agent is a function from a state to a move, not {agent!r}")


def require_heuristic(heuristic: object) -> None:
    if heuristic is not None and (not callable(heuristic) or hasattr(heuristic, "scores")):
        raise TypeError(
            "heuristic must be a function of (state, player), such as ttt.heuristics.mobility "
            f"or network.value, not {heuristic!r}"
        )


def checked(heuristic: Heuristic, root: State) -> Heuristic:
    """The same heuristic, but it says what is wrong if it gives anything other than a number."""
    if isinstance(heuristic, FeatureHeuristic | NetworkHeuristic):
        heuristic.require_game(root)
        return heuristic

    def checked_heuristic(state: State, player: int) -> float:
        guess = heuristic(state, player)
        if isinstance(guess, Real) and guess == guess:  # NaN is not equal to itself
            return float(guess)
        return _as_number(guess, state)

    return checked_heuristic


def _as_number(guess: object, state: State) -> float:
    shape = getattr(guess, "shape", ())
    if len(shape):
        raise ValueError(
            f"the heuristic must give a number, but it gave an array of shape {tuple(shape)}, "
            f"{guess!r}. Take the number out of it, as with .item(). The position was\n{state}"
        )
    if not hasattr(guess, "__float__") or math.isnan(guess):
        raise ValueError(f"the heuristic must give a number, not {guess!r}, for\n{state}")
    return float(guess)


def checked_as_result(heuristic: Heuristic, root: State, agent: str) -> Heuristic:
    """Likewise, for an agent that averages guesses with real results, which are -1, 0 or 1."""
    as_number = checked(heuristic, root)

    def checked_heuristic(state: State, player: int) -> float:
        guess = as_number(state, player)
        if abs(guess) > 1:
            raise ValueError(
                f"{agent} needs a heuristic within -1 to 1, since it averages it with wins and "
                f"losses, but it gave {guess!r}. math.tanh squeezes any number into that range"
            )
        return float(guess)

    return checked_heuristic
