"""A network that teaches itself: play, learn from those games, and repeat."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ttt import clock, files, heuristics, kernels
from ttt.agents import encodings
from ttt.agents.base import Agent, Greedy, Random, judge_for, require_turn
from ttt.agents.minimax import AlphaBeta
from ttt.agents.network import Network
from ttt.arena import seeds
from ttt.arena.matches import friendly
from ttt.arena.simulate import require_agent, require_memory
from ttt.arguments import number, whole
from ttt.games.grid import compiles
from ttt.games.othello import Othello
from ttt.learning import checkpoints
from ttt.learning.learner import Learner
from ttt.progress import progress

DECAY = 0.6  # the λ of TD(λ): 0 learns from the next estimate alone, and 1 from the result alone
RATE = 0.008  # the optimiser's step at the start; it falls evenly to nothing
GREED = 0.3  # the most that a disc is worth to a side that is exploring a greedy style
TESTS, TEST_GAMES = 8, 100  # the learning curve's points, and the games behind each
SAVE_EVERY = 20.0  # seconds


class History(list[dict[str, Any]]):
    """The learning curve: games played so far, and {opponent: (score, low, high)} at that point."""

    def _repr_png_(self) -> Any:
        from ttt.views.plots import learning_curve

        return learning_curve(self)._repr_png_()


def self_play(
    state: Any,
    *,
    rounds: int = 40,
    games: int | None = None,
    hidden: Sequence[int] = (128, 32),
    explore: float = 0.1,
    network: Network | None = None,
    opponents: Mapping[str, Agent] | None = None,
    checkpoint: files.FilePath | None = None,
    seed: int | None = None,
    _caution: float = 0.0,  # for the shipped Othello network's recipe; see `_labels`
) -> Network:
    """Learn tic-tac-toe or Othello from nothing but the rules, in `rounds` of `games` games.

    A share `explore` of the moves are random. Given a `network` from an earlier call, it trains a
    copy further, with smaller steps. The result's `history` is the learning curve against
    `opponents`, whose games are not learned from. With `checkpoint`, progress is saved to that file
    as it goes, and the same call carries on from it.
    """
    encodings.widths(state)
    require_turn(state)
    if not compiles(state) or state._grid.area >> 64:
        raise ValueError("self_play is for the built-in Othello, and tic-tac-toe up to 7×7")
    room, othello = state._position.room(), isinstance(state, Othello)
    games = whole("games", 50_000 // room if games is None else games, 1)
    require_memory(games, 20 * room * state.size**2)
    rounds, explore = whole("rounds", rounds, 1), number("explore", explore, 0, 1)
    opponents = _yardsticks(othello) if opponents is None else opponents
    for opponent in opponents.values():
        require_agent(opponent)

    initial = [array for layer in network.layers for array in layer[:2]] if network else []
    if network:
        network._require_game(state)
        hidden = [len(layer.biases) for layer in network.layers[:-1]]
        if [layer.activation for layer in network.layers] != ["relu"] * len(hidden) + ["tanh"]:
            raise ValueError("network must be one that self_play made")

    plan = {"start": repr(state), "rounds": rounds, "games": games, "explore": explore}
    plan |= {"hidden": [whole("a hidden layer's width", n, 1) for n in hidden]}
    plan |= {"caution": _caution, "from": zlib.crc32(b"".join(each.tobytes() for each in initial))}
    saved, arrays = checkpoints.resume(checkpoint, plan, seed)
    done, seed, history = saved["done"], saved["seed"], History(saved["history"])
    learner = Learner(state, "planes", hidden, 1, seeds.derive(seed))
    for variable, array in zip(learner.variables, arrays or initial):
        variable.assign(array)

    last_saved = -SAVE_EVERY + clock.now()
    with progress(rounds, "rounds", initial=done) as bar:
        while done < rounds:
            stream = seeds.derive(seed, done)
            # Random openings take the games to positions that good play would never reach.
            x, y = _practise(learner.network("expected"), games, min(room - 1, 8), explore, stream)
            batch, rate = int(np.clip(len(x) // 50, 128, 2048)), RATE * (1 - done / rounds)
            rate /= 4 if network else 1
            labels, weights = _labels(x, y, state, _caution)
            learner.teach(x, labels, weights, batch, rate, np.random.default_rng(stream))
            done += 1
            if done == 1 or done * TESTS // rounds > (done - 1) * TESTS // rounds:
                scores = _test(learner.network("expected"), opponents, stream)
                history.append({"games": done * games, "scores": scores})
                bar.set_postfix({name: f"{s[0]:.0%}" for name, s in scores.items()}, refresh=False)
            if checkpoint and (done == rounds or clock.now() - last_saved >= SAVE_EVERY):
                run = {"plan": plan, "seed": seed, "done": done, "history": history}
                checkpoints.save(checkpoint, run, [each.numpy() for each in learner.variables])
                last_saved = clock.now()
            bar.update()
    return learner.network("expected", history)


def _yardsticks(othello: bool) -> dict[str, Agent]:
    if othello:
        return {"Greedy": Greedy(), "weighted_squares": AlphaBeta(1, heuristics.weighted_squares)}
    return {"Random": Random(), "lines": AlphaBeta(1, heuristics.lines)}


def _practise(network: Network, games: int, opening: int, explore: float, seed: int) -> Any:
    game = network.game
    judge, settings = judge_for(network.value, game), (opening, explore, DECAY, GREED, seed)
    planes, targets = kernels.load("selfplay").practise(game, judge, games, *settings)
    raw = planes.astype("<i8").view(np.uint8).reshape(*planes.shape, 8)
    return encodings.unpack(raw, game._grid).reshape(len(planes), -1), targets[:, None]


def _labels(x: Any, y: Any, state: Any, caution: float) -> tuple[Any, Any]:
    """The labels and their weights. Positions with few discs are rare and sharp, so weigh more.

    A dense network cannot see whether a handful of discs can all be taken in one move. `caution`
    has it learn instead that they may be: the fewer they are, the nearer the label is to a loss.
    """
    own, opp = x[:, : 2 * state.size**2].reshape(len(x), 2, -1).sum(axis=2, dtype=np.int16).T
    fewest = np.minimum(own, opp)
    risk = caution * np.clip((5 - fewest) / 4, 0, 1) ** 2 * (own + opp >= 9)
    labels = (1 - risk) * y[:, 0] + risk * np.sign(own - opp)
    return labels.astype(np.float32)[:, None], np.where(fewest <= 4, np.float32(5), np.float32(1))


def _test(network: Network, opponents: Mapping[str, Agent], seed: int) -> dict[str, list[float]]:
    game, player, scores = network.game, AlphaBeta(1, network.value), {}
    for name, opponent in opponents.items():
        result = friendly(game, player, opponent, TEST_GAMES, game._position.room() // 15, seed)
        scores[name] = [result.score, *result.interval]
    return scores
