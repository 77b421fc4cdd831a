"""A network's games against itself, and the target that TD(λ) gives to each position."""

import math

import numpy as np
from numpy.typing import NDArray

from ttt.compiled.bridge.decorators import inline, kernel
from ttt.compiled.bridge.instructions import poll_clock, word, word_count
from ttt.compiled.bridge.wide import WIDE_BITS
from ttt.compiled.evaluators import Evaluator
from ttt.compiled.monte_carlo import movers_result
from ttt.compiled.rng import new_rng, random_below, random_square
from ttt.compiled.settings import SelfPlay
from ttt.games.bitboards import NO_SQUARE, Bitboard, bit, count, lowest

POSITION_VALUE, MOVE_VALUE = range(2)  # the columns of `turns`, as in `core.td.Turn`


def self_play(
    start: Bitboard,
    evaluator: Evaluator,
    settings: SelfPlay,
    longest_game: int,
    planes: int,
    is_wide: bool,
) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """For each position played, its planes as 64-bit words, and the target for its mover."""
    words_each = planes * (WIDE_BITS // 64 if is_wide else 1)
    words = np.empty((settings.games * longest_game, words_each), np.int64)
    targets = np.empty(len(words), np.float32)
    used = _self_play(start, evaluator, settings, words, targets, np.empty((longest_game, 2)))
    return words[:used], targets[:used]


@kernel
def _self_play(
    start: Bitboard,
    evaluator: Evaluator,
    settings: SelfPlay,
    words: NDArray[np.int64],
    targets: NDArray[np.float32],
    turns: NDArray[np.float64],
) -> int:
    used = 0
    for game in range(settings.games):
        poll_clock()
        rng = new_rng(settings.seed, game)
        random_opening, rng = random_below(2 * settings.longest_opening + 1, rng)
        random_opening = max(0, random_opening - settings.longest_opening)
        # In half of the games, one side has a taste for pieces. A network that only ever meets its
        # own frugal style does not learn that it can be wiped out.
        greedy_side, rng = random_below(4, rng)
        thousandths, rng = random_below(1000, rng)
        greed = settings.greed * (thousandths / 1000) ** 2

        position, ply = start, 0
        while not position.over():
            _write_planes(position, words[used + ply])
            random_move, rng = random_square(position.moves(), rng)
            chance, rng = random_below(1 << 20, rng)
            explores = ply < random_opening or chance < settings.explore * (1 << 20)
            piece_value = greed if ply & 1 == greedy_side else 0.0

            squares = position.moves()
            move_count = max(count(squares), 1)
            best, total = -math.inf, 0.0
            chosen, chosen_value, most_appeal = random_move, 0.0, -math.inf
            for _ in range(move_count):
                square = NO_SQUARE
                if squares:
                    square = lowest(squares)
                    squares ^= bit(square, squares)
                child = position.play(square)
                value = -movers_result(child) if child.over() else evaluator.value_of(child, False)
                best, total = max(best, value), total + value
                pieces = count(child.planes()[1])
                appeal = square == random_move if explores else value + piece_value * pieces
                if appeal > most_appeal:
                    chosen, chosen_value, most_appeal = square, value, appeal

            explore = settings.explore
            turns[ply, POSITION_VALUE] = (1 - explore) * best + explore * total / move_count
            turns[ply, MOVE_VALUE] = chosen_value
            position = position.play(chosen)
            ply += 1

        # TD(λ). The random opening says nothing of how the learner plays, so it gets no hindsight.
        later_target = float(movers_result(position))
        for turn in range(ply - 1, -1, -1):
            decay = settings.decay if turn >= random_opening else 0.0
            surprise = -later_target - turns[turn, MOVE_VALUE]
            later_target = turns[turn, POSITION_VALUE] + decay * surprise
            targets[used + turn] = later_target
        used += ply
    return used


@inline
def _write_planes(position: Bitboard, words: NDArray[np.int64]) -> None:
    planes = position.planes()
    each = word_count(planes[0])
    for index in range(each * len(planes)):
        words[index] = word(planes[index // each], index % each)
