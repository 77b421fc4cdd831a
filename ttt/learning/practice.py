"""One round of a network's games against itself, as examples to learn from."""

import random
from functools import cache

import numpy as np

from ttt.agents.networks.network import Network
from ttt.arena import seeds
from ttt.compiled import twin_of
from ttt.compiled.settings import SelfPlay
from ttt.core.state import Move, State, choices
from ttt.core.td import play_against_itself, td_lambda
from ttt.games.encodings import Inputs
from ttt.games.network_inputs import encodings_of
from ttt.learning.learner import Examples


def practise(network: Network, settings: SelfPlay, caution: float) -> Examples:
    twin = twin_of(network.game, network.value)
    if twin is None:
        return _in_python(network, settings)
    inputs, targets = twin.self_play(settings)
    squares = twin.state.grid.area.bit_count()
    return _wary_of_few_pieces(inputs, targets, squares, caution)


def _in_python(network: Network, settings: SelfPlay) -> Examples:
    states, targets = [], []
    longest = settings.longest_opening

    @cache  # the network stays the same for a round, and its games share their first moves
    def score_moves(state: State) -> dict[Move, float]:
        moves = choices(state)
        outlooks = network.outlooks([state.play(move) for move in moves], state.player)
        return {move: outlook.expected for move, outlook in zip(moves, outlooks)}

    with seeds.borrowed():
        seeds.reseed(settings.seed)
        for _ in range(settings.games):
            opening = max(0, random.randint(-longest, longest))
            turns, end = play_against_itself(network.game, score_moves, settings.explore, opening)
            states += [turn.state for turn in turns]
            # The random opening says nothing of how the learner plays, so it gets no hindsight.
            targets += td_lambda(turns[:opening], end, decay=0)
            targets += td_lambda(turns[opening:], end, settings.decay)

    encoding = encodings_of(network.game)[network.encoding]
    signs = [1 if encoding.viewpoint(state) == state.player else -1 for state in states]
    outputs = np.multiply(targets, signs, dtype=np.float32)[:, None]
    return Examples(encoding.encode(states), outputs, np.ones(len(states), np.float32))


def _wary_of_few_pieces(inputs: Inputs, targets: Inputs, squares: int, caution: float) -> Examples:
    """Positions in which a side has few pieces are rare and sharp, so they count for more.

    A dense network cannot see whether a handful of discs can all be taken in one move. `caution`
    has it learn instead that they may be: the fewer they are, the nearer the target is to a loss.
    """
    own = inputs[:, :squares].sum(axis=1, dtype=np.int16)
    theirs = inputs[:, squares : 2 * squares].sum(axis=1, dtype=np.int16)
    fewest = np.minimum(own, theirs)
    risk = caution * np.clip((5 - fewest) / 4, 0, 1) ** 2 * (own + theirs >= 9)
    wary = (1 - risk) * targets + risk * np.sign(own - theirs)
    importance = np.where(fewest <= 4, np.float32(5), np.float32(1))
    return Examples(inputs, wary.astype(np.float32)[:, None], importance)
