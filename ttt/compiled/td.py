"""A network's games against itself, and the target that TD(λ) gives to each position."""

import math

import numpy as np
from numpy.typing import NDArray

from ttt.agents.backend import SelfPlay
from ttt.compiled.bridge.decorators import inline, kernel
from ttt.compiled.bridge.instructions import poll_clock, word, word_count
from ttt.compiled.engine import INFINITY, solve_small
from ttt.compiled.sampling import new_rng, random_below, random_square
from ttt.games.bitboards import NO_SQUARE, Bitboard, bit, count, lowest
from ttt.games.heuristics import Evaluator

POSITION_VALUE, MOVE_VALUE = range(2)  # the columns of `turns`, as in `core.td.Turn`


@kernel
def self_play(
    start: Bitboard,
    evaluator: Evaluator,
    settings: SelfPlay,
    words: NDArray[np.int64],
    targets: NDArray[np.float32],
    turns: NDArray[np.float64],
) -> int:
    """Give each position its planes, as 64-bit words, and its mover's target. Say how many."""
    used = 0
    for game in range(settings.games):
        poll_clock()
        rng = new_rng(settings.seed, game)
        random_opening, rng = random_below(settings.longest_opening + 1, rng)
        position, ply = start, 0
        while not position.over():
            _write_planes(position, words[used + ply])
            random_move, rng = random_square(position.moves(), rng)
            chance, rng = random_below(1 << 20, rng)
            explores = ply < random_opening or chance < settings.explore * (1 << 20)

            squares = position.moves()
            move_count = max(count(squares), 1)
            best, total = -math.inf, 0.0
            chosen, chosen_value = random_move, 0.0
            for _ in range(move_count):
                square = NO_SQUARE
                if squares:
                    square = lowest(squares)
                    squares ^= bit(square, squares)
                value = _score(position.play(square), evaluator, settings)
                if square == random_move if explores else value > best:
                    chosen, chosen_value = square, value
                best, total = max(best, value), total + value

            explore = settings.explore
            turns[ply, POSITION_VALUE] = (1 - explore) * best + explore * total / move_count
            turns[ply, MOVE_VALUE] = chosen_value
            position = position.play(chosen)
            ply += 1

        # TD(λ). The random opening says nothing of how the learner plays, so it gets no hindsight.
        later_target = _result(position.margin(), settings)
        for turn in range(ply - 1, -1, -1):
            decay = settings.decay if turn >= random_opening else 0.0
            surprise = -later_target - turns[turn, MOVE_VALUE]
            later_target = turns[turn, POSITION_VALUE] + decay * surprise
            targets[used + turn] = later_target
        used += ply
    return used


@inline
def _score(after: Bitboard, evaluator: Evaluator, settings: SelfPlay) -> float:
    """The score of the move that led to this position, for the player who made it."""
    if after.over():
        return -_result(after.margin(), settings)
    if after.empty_count() <= settings.endgame:
        margin, _ = solve_small(after, np.int64(-INFINITY), np.int64(INFINITY))
        return -_result(margin, settings)
    return evaluator.value_of(after, False)


@inline
def _result(margin: int, settings: SelfPlay) -> float:
    if settings.margin_scale:
        return math.tanh(margin / settings.margin_scale)
    return float((margin > 0) - (margin < 0))


@inline
def _write_planes(position: Bitboard, words: NDArray[np.int64]) -> None:
    planes = position.planes()
    each = word_count(planes[0])
    for index in range(each * len(planes)):
        words[index] = word(planes[index // each], index % each)
