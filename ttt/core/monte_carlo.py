"""Monte Carlo scoring: play many random games, and prefer the squares that the winners held.

It needs no idea of strategy, only the rules. But it judges a move by what follows when *both*
sides play at random, so it can walk into a trap that only a careful opponent would spring.
"""

from ttt.core.game_loop import random_game
from ttt.core.state import Move, State, opponent
from ttt.core.validation import choices


def playout(state: State) -> State:
    """The end of one random game from here."""
    end = state
    for _, after in random_game(state):
        end = after
    return end


def score_squares(state: State, trials: int, match: float, other: float) -> dict[Move, float]:
    """Each legal square's total over `trials` random games. The mover should take the highest.

    After a win, a square gains `match` points if the mover holds it at the end, and loses `other`
    points if the opponent does. (Both are usually 1.) After a loss it is the opposite, and a draw
    changes nothing.

    It is for games whose moves are (row, col), and whose `board[row][col]` says who holds it.
    """
    mover = state.player
    scores = {square: 0.0 for square in choices(state)}
    for _ in range(trials):
        end = playout(state)
        result = end.utility(mover)
        board = end.board  # type: ignore[attr-defined]
        for row, col in scores:
            if board[row][col] == mover:
                scores[row, col] += result * match
            elif board[row][col] == opponent(mover):
                scores[row, col] -= result * other
    return scores
