"""Which game a network is for."""

from ttt.core.state import State
from ttt.games.bitboard_state import BitboardState
from ttt.games.network_inputs import DECLARED
from ttt.games.registry import declaration_of, is_built_in
from ttt.games.validation import board_of


def rules_of(state: State) -> dict[str, object]:
    """What tells this form of a game from others, so far as a network can see."""
    if isinstance(state, BitboardState):
        return dict(state.rule_arguments())
    if declaration_of(state).inputs is not None:
        return {"inputs": DECLARED.width(state)}
    board = board_of(state)
    return {} if board is None else {"board": "×".join(map(str, board.shape))}


def is_of_class(state: object, game: State) -> bool:
    """A notebook makes a new class each time that its cell is run, so its name has to do."""
    if isinstance(state, type(game)):
        return True
    same_name = type(state).__name__ == type(game).__name__
    return same_name and isinstance(state, State) and not (is_built_in(state) or is_built_in(game))


def title(name: str, rules: dict[str, object]) -> str:
    return f"{name}({', '.join(f'{key}={value}' for key, value in rules.items())})"


def title_of(state: State) -> str:
    return title(type(state).__name__, rules_of(state))
