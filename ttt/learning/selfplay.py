"""A network that teaches itself: play, learn from those games, and repeat."""

import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ttt import clock, files, seeds
from ttt.agents import margins
from ttt.agents.backend import SelfPlay, backend
from ttt.agents.base import require_agent, require_permission_to_search, require_unfinished
from ttt.agents.network import Network, title_of
from ttt.agents.search import AlphaBeta, baselines
from ttt.arena.matches import quiet_match
from ttt.arguments import number, require_memory, whole
from ttt.core.state import Agent, State
from ttt.games.base import is_built_in
from ttt.games.declaration import require_no_secrets
from ttt.games.encodings import Encoding, usual_encoding
from ttt.games.survey import Survey
from ttt.imports import late_import
from ttt.learning import checkpoints
from ttt.learning.supervised import Examples, hidden_widths
from ttt.progress import progress

DECAY = 0.6  # the λ of TD(λ): 0 learns from the next estimate alone, and 1 from the result alone
LEARNING_RATE = 0.008  # at the start; it falls evenly to nothing
LARGEST_ENDGAME = 12  # each square more takes about three times as long to solve
TESTS = 8  # points on the learning curve
SAVE_EVERY = 20.0  # seconds


class Pace(NamedTuple):
    positions: int  # in a round, unless `games` is given
    passes: int  # of learning, over each round's positions
    test_games: int  # against each opponent, for each point of the learning curve


# Games in plain Python are far slower, so there are fewer, and more is learned from each.
COMPILED_PACE = Pace(positions=50_000, passes=1, test_games=100)
PLAIN_PACE = Pace(positions=1_000, passes=6, test_games=50)


def self_play(
    state: State,
    *,
    rounds: int = 40,
    games: int | None = None,
    hidden: Sequence[int] = (128, 32),
    explore: float = 0.1,
    network: Network | None = None,
    opponents: Mapping[str, Agent] | None = None,
    checkpoint: files.FilePath | None = None,
    seed: int | None = None,
    endgame: int = 0,
) -> Network:
    """Learn a game from nothing but its rules, in `rounds` of `games` games.

    A share `explore` of the moves are random. Given a `network` from an earlier call, it trains a
    copy further, with smaller steps. The result's `history` is the learning curve against
    `opponents`, whose games are not learned from. With `checkpoint`, progress is saved to that file
    as it goes, and the same call carries on from it.

    In Othello it learns the final margin, which says more than who won. In a built-in game, a move
    that leaves `endgame` free squares or fewer is scored by the solver, and not by the network.
    """
    require_permission_to_search()
    require_unfinished(state)
    require_no_secrets(state)
    encoding = usual_encoding(state) if network is None else _encoding_of(network, state)
    length = state.empty_count if is_built_in(state) else Survey(state).mean_turns
    pace = COMPILED_PACE if backend(state).is_compiled else PLAIN_PACE
    games = whole("games", max(1, pace.positions // length) if games is None else games, 1)
    require_memory(games, length * (5 * encoding.width(state) + 100))
    rounds, explore = whole("rounds", rounds, 1), number("explore", explore, 0, 1)
    opponents = checked_opponents(opponents, state)
    widths = hidden_widths(
        [len(each.biases) for each in network.layers[:-1]] if network else hidden
    )
    if whole("endgame", endgame, 0, LARGEST_ENDGAME) and not is_built_in(state):
        raise ValueError(f"endgame is for the built-in games, not {type(state).__name__}")

    plan = {
        "game": title_of(state),
        "rules": checkpoint and checkpoints.fingerprint(state, encoding),
        "rounds": rounds,
        "games": games,
        "explore": explore,
        "hidden": widths,
        "endgame": endgame,
        "from": _checksum(network),
    }
    run, snapshot = checkpoints.resume(checkpoint, plan, seed)
    learner = late_import("ttt.learning.learner").Learner(
        state, encoding, widths, outputs=1, seed=seeds.derive(run.seed)
    )
    if snapshot:
        learner.restore(snapshot)
    elif network is not None:
        learner.start_from(margins.as_learned(network))
    first_rate = LEARNING_RATE if network is None else LEARNING_RATE / 4
    longest_opening = min(length - 1, 8)  # to reach positions that good play never would
    scale = margins.margin_scale(state)

    last_saved = clock.now() - SAVE_EVERY
    with progress(rounds, "rounds", initial=run.rounds_done) as bar:
        for index in range(run.rounds_done, rounds):
            round_seed = seeds.derive(run.seed, index)
            settings = SelfPlay(games, longest_opening, explore, DECAY, scale, endgame, round_seed)
            player = learner.network("expected")
            inputs, targets = backend(state, player.value).self_play(player, settings)
            examples = Examples(inputs, targets[:, None], np.ones_like(targets))
            batch_size = int(np.clip(len(examples.inputs) // 50, 128, 4096))
            rate = first_rate * (1 - index / rounds)
            rng = np.random.default_rng(round_seed)
            for _ in range(pace.passes):
                learner.teach(examples, batch_size, rate, rng)
            run.rounds_done = done = index + 1

            if index == 0 or done * TESTS // rounds > index * TESTS // rounds:
                learned = learner.network("expected")
                scores = scores_against(
                    learned, opponents, pace.test_games, length // 15, round_seed
                )
                run.history.append({"games": done * games, "scores": scores})
                bar.set_postfix({name: f"{s[0]:.0%}" for name, s in scores.items()}, refresh=False)
            if checkpoint and (done == rounds or clock.now() - last_saved >= SAVE_EVERY):
                checkpoints.save(checkpoint, run, learner.snapshot())
                last_saved = clock.now()
            bar.update()
    return margins.as_expected_result(learner.network("expected", run.history))


def _encoding_of(network: object, state: State) -> Encoding:
    """That of a network that is to be trained further, if it can be."""
    if not isinstance(network, Network):
        opened = (
            f": write network=ttt.load_network({network!r})" if isinstance(network, str) else ""
        )
        raise TypeError(f"network must be a network itself, not {network!r}{opened}")
    network.require_game(state)
    *hidden, last = network.layers
    is_ours = last.activation == "tanh" and all(layer.activation == "relu" for layer in hidden)
    if not is_ours or network.encoding not in ("planes", usual_encoding(state).name):
        raise ValueError("network must be one that self_play made")
    return network.encoder


def _checksum(network: Network | None) -> int:
    layers = [] if network is None else network.layers
    return zlib.crc32(b"".join(each.weights.tobytes() + each.biases.tobytes() for each in layers))


def checked_opponents(opponents: object, state: State) -> Mapping[str, Agent]:
    """An `opponents=` argument or, for None, the usual ones for this game."""
    if opponents is None:
        return baselines(state)
    if not isinstance(opponents, Mapping):
        raise TypeError(
            'opponents must be a dict of names and agents, as in {"random": ttt.Random()}, '
            f"not {opponents!r}"
        )
    for opponent in opponents.values():
        require_agent(opponent)
    return {str(name): opponent for name, opponent in opponents.items()}


def scores_against(
    network: Network, opponents: Mapping[str, Agent], games: int, opening: int, seed: int
) -> dict[str, list[float]]:
    # A search of one ply makes the network's own choices, and is compiled.
    player = AlphaBeta(1, network.value) if backend(network.game).is_compiled else network
    scores = {}
    for name, opponent in opponents.items():
        result = quiet_match(network.game, player, opponent, games, opening, seed)
        scores[name] = [result.score, *result.interval]
    return scores
