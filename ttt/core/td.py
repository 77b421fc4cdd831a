"""Learning from a game against oneself, by temporal differences: TD(λ).

A learner guesses the value of positions, from -1 to 1, and at first its guesses are noise. It plays
itself by those guesses. Each position of that game then gets a *target*: a better guess, made with
hindsight. The learner is trained towards the targets, and plays again. Only the end of a game
brings real news, and round by round that news seeps back towards the opening.
"""

import random
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ttt.core.game_loop import play_game
from ttt.core.state import Move, O, State, X

# The learner's guesses: for each legal move, the result that its mover should expect after it.
MoveScorer = Callable[[State], Mapping[Move, float]]


class Turn(NamedTuple):
    """One choice in a game. Both values are guesses, for the player who made it."""

    state: State
    position_value: float  # what the position seemed worth, before choosing
    move_value: float  # what the move that was then played seemed worth


def play_against_itself(
    start: State, score_moves: MoveScorer, explore: float, random_opening: int = 0
) -> tuple[list[Turn], State]:
    """One game's turns, and its end.

    A learner that always took its favourite move would never find out that another is better. So
    it moves at random on a share `explore` of its turns, and on the first `random_opening` of them.
    """
    turns: list[Turn] = []

    def learner(state: State) -> Move:
        scores = score_moves(state)
        if len(turns) < random_opening or random.random() < explore:
            move = random.choice(list(scores))
        else:
            move = max(scores, key=lambda move: scores[move])
        turns.append(Turn(state, position_value(scores, explore), scores[move]))
        return move

    end = start
    for _, after in play_game(start, {X: learner, O: learner}):
        end = after
    return turns, end


def position_value(scores: Mapping[Move, float], explore: float) -> float:
    """What a position is worth to a player who takes the best move, except when exploring."""
    best = max(scores.values())
    average = sum(scores.values()) / len(scores)
    return (1 - explore) * best + explore * average


def td_lambda(turns: Sequence[Turn], end: State, decay: float) -> list[float]:
    """Each turn's target, for the player who moved. `decay` is the λ (lambda) of the name.

    Work backwards from the end. A move seemed worth 0.2, say, but the position that it led to now
    has a target of 0.7. That is a surprise of +0.5, and this turn's value is corrected by a share
    `decay` of it. With 0, a target rests on one ply of look-ahead: steady, but slow to get the
    news. With 1 the result reaches the first move at once, along with all the luck on the way.

    Only the surprise is passed back, and not the later target itself. So a position is not blamed
    for a move that was known to be bad, and was played only to explore.
    """
    targets = []
    later_target, later_player = float(end.utility(X)), X
    for turn in reversed(turns):
        mover = turn.state.player
        hindsight = later_target if later_player == mover else -later_target
        surprise = hindsight - turn.move_value
        target = turn.position_value + decay * surprise
        targets.append(target)
        later_target, later_player = target, mover
    return targets[::-1]
