"""A network's games against itself, with the value that each position should be taught."""

import math
from typing import Any

import numpy as np

from ttt.games.bits import NO_SQUARE, Position, bit, count, lowest
from ttt.games.grid import GridState
from ttt.kernels.chance import below, pick, sign, stream
from ttt.kernels.compiler import kernel, packed
from ttt.kernels.judges import Judge
from ttt.kernels.machine import heartbeat


def practise(state: GridState[Any], judge: Judge, games: int, *settings: Any) -> tuple[Any, Any]:
    """The planes of every position played, and for each a target for its mover."""
    longest = 2 * state._position.room()  # at most one pass for each move
    planes = np.empty((games * longest, len(state._position.planes())), np.int64)
    targets, trace = np.empty(len(planes), np.float32), np.empty((longest, 2))
    used = _practise(packed(state), judge, games, planes, targets, trace, *settings)
    return planes[:used], targets[:used]


@kernel
def _practise(
    start: Position,
    judge: Judge,
    games: int,
    planes: Any,
    targets: Any,
    trace: Any,
    opening: int,
    explore: float,
    decay: float,
    greed: float,
    seed: int,
) -> int:
    used = 0
    for game in range(games):
        heartbeat()
        position, ply = start, 0
        random_plies, dice = below(2 * opening + 1, stream(seed, game))
        random_plies = max(0, random_plies - opening)  # so half of the games have none
        # In half of the games one side has a taste for discs. A network that only ever meets its
        # own frugal style does not learn that it can be wiped out.
        glutton, dice = below(4, dice)
        hunger, dice = below(1000, dice)
        while not position.over():
            appetite = greed * (hunger / 1000) ** 2 if ply & 1 == glutton else 0.0
            for plane, squares in enumerate(position.planes()):
                planes[used + ply, plane] = squares
            squares = position.moves()
            options = max(count(squares), 1)
            wild, dice = pick(squares, dice)
            roll, dice = below(1 << 20, dice)
            strays = ply < random_plies or roll < explore * (1 << 20)
            best, total, keenest, choice, expected = -math.inf, 0.0, -math.inf, wild, 0.0
            for _ in range(options):
                square = lowest(squares) if squares else NO_SQUARE
                squares &= ~bit(square & 63, squares)
                child = position.play(square)
                value = -sign(child.margin()) if child.over() else judge.judge(child, False)
                best, total = max(best, value), total + value
                appeal = square == wild if strays else value + appetite * count(child.planes()[1])
                if appeal > keenest:
                    keenest, choice, expected = appeal, square, value
            # What the position is worth to a player who explores that often, and what the move
            # that was really played seemed to be worth.
            trace[ply, 0] = (1 - explore) * best + explore * total / options
            trace[ply, 1] = expected
            position = position.play(choice)
            ply += 1

        # TD(λ), from the end backwards: add to each estimate a share of the surprise that followed.
        later = float(sign(position.margin()))
        for at in range(ply - 1, -1, -1):
            share = decay if at >= random_plies else 0.0
            later = trace[at, 0] + share * (-later - trace[at, 1])
            targets[used + at] = later
        used += ply
    return used
