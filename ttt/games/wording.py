"""A position in words."""

from ttt.core.state import CHANCE, DRAW, O, State, X
from ttt.formats.boards import MARKS
from ttt.games.registry import declaration_of


def side_name(state: State, player: int) -> str:
    return str(getattr(state, "SIDES", MARKS)[player])


def turn_or_result(state: State) -> str:
    winner = state.winner
    if winner is not None:
        return "Draw" if winner == DRAW else f"{side_name(state, winner)} wins"
    if state.player == CHANCE:
        return "The dice are to be rolled"
    return f"{side_name(state, state.player)} to move"


def status(state: State) -> str:
    """Whose turn it is or who has won, with each side's pieces in a game that counts them."""
    count_pieces = declaration_of(state).count_pieces
    if count_pieces is None:
        return turn_or_result(state)
    counts = [f"{side_name(state, side)} {count_pieces(state, side)}" for side in (X, O)]
    return f"{turn_or_result(state)} ({', '.join(counts)})"
