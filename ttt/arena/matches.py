"""Many games: a `simulate`d batch, a fair `match`, or a `tournament`."""

import warnings
from collections.abc import Generator, Iterable, Mapping, Sequence
from concurrent import futures
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any, Protocol

from ttt import seeds
from ttt.agents.backend import PlainBackend, backend
from ttt.agents.base import held_to_the_rules, name_of, require_agent, require_unfinished
from ttt.agents.sampling import Random
from ttt.arena.referee import Fixture, Outcome, ask
from ttt.arena.results import Match, Tournament
from ttt.arguments import require_memory, time_limit, whole
from ttt.core.state import Agent, O, State, X
from ttt.games.declaration import require_game
from ttt.games.records import Games
from ttt.imports import late_import, optional_import
from ttt.progress import progress

PlayedGame = tuple[int, int, Outcome]  # which fixture, which of its games, and how that ended
Played = Generator[PlayedGame, None, None]


class DaskClient(Protocol):
    def get_executor(self, pure: bool) -> futures.Executor: ...


Executor = futures.Executor | DaskClient


def simulate(
    state: State,
    games: int,
    x: Agent = Random(),
    o: Agent = Random(),
    seed: int | None = None,
    threads: int = 1,
) -> Games:
    """Play `games` games from `state`. Random play of a built-in game is compiled, and threaded."""
    require_game(state)
    games, threads = whole("games", games, 1), whole("threads", threads, 1, 1024)
    require_agent(x)
    require_agent(o)
    chosen = backend(state) if type(x) is type(o) is Random else PlainBackend()
    return chosen.simulate(state, games, {X: x, O: o}, seeds.resolve_seed(seed), threads)


MOST_WORKERS = 256


def match(
    state: State,
    a: Agent,
    b: Agent,
    games: int = 200,
    opening: int = 0,
    seed: int | None = None,
    seconds: float | None = None,
    workers: int = 1,
) -> Match:
    """Play `games` games in pairs: `opening` random plies, played out twice with sides swapped.

    With `seconds` (a limit for each move) or several `workers`, the games run in other processes,
    and an agent that fails forfeits that game. Otherwise its exception is raised here.
    """
    names = name_of(a), name_of(b)
    if names[0] == names[1]:
        names = f"{names[0]} (a)", f"{names[1]} (b)"
    terms = _terms(state, 1, games, opening, seconds)
    fixture = replace(terms, names=names, seed=seeds.resolve_seed(seed))
    [(_, outcomes)] = _play([fixture], dict(zip(names, (a, b))), workers, None)
    return Match(names, state, tuple(outcomes))


def tournament(
    state: State,
    agents: Mapping[str, Agent],
    games: int = 200,
    opening: int = 0,
    seed: int | None = None,
    seconds: float | None = None,
    workers: int = 1,
    executor: Executor | None = None,
) -> Tournament:
    """A `match` of `games` games between each pair. An `executor` takes the place of `workers`."""
    if not isinstance(agents, Mapping) or not all(isinstance(name, str) for name in agents):
        raise TypeError('agents must be a dict of names and agents, as in {"random": ttt.Random()}')
    fixtures = round_robin(state, agents, games, opening, seeds.resolve_seed(seed), seconds)
    return Tournament(_play(fixtures, agents, workers, executor))


def quiet_match(state: State, a: Agent, b: Agent, games: int, opening: int, seed: int) -> Match:
    """A match for the library's own use: played here, with no progress bar and no warnings."""
    fixture = Fixture(state, ("a", "b"), games, opening, seed, None)
    outcomes = [outcome for _, _, outcome in _play_here([fixture], {"a": a, "b": b}, False)]
    return Match(fixture.names, state, tuple(outcomes))


def round_robin(
    state: State, names: Iterable[str], games: int, opening: int, seed: int, seconds: float | None
) -> list[Fixture]:
    """A fixture for each pair. Its seed comes from the two names, so no other entry affects it."""
    pairs = list(combinations(sorted(names), 2))
    if not pairs:
        raise ValueError("a tournament needs at least two agents")
    terms = _terms(state, len(pairs), games, opening, seconds)
    return [replace(terms, names=pair, seed=seeds.derive(seed, *pair)) for pair in pairs]


def _terms(state: State, pairs: int, games: int, opening: int, seconds: float | None) -> Fixture:
    """The arguments, checked, as a fixture that has no names or seed yet."""
    require_unfinished(state)
    if whole("games", games, 2) % 2:
        raise ValueError(f"games must be even, as each opening is played twice, not {games}")
    require_memory(pairs * int(games), 1000)
    limit = None if seconds is None else time_limit(seconds)
    terms = Fixture(state, ("", ""), int(games), whole("opening", opening, 0), 0, limit)
    terms.play_opening(0)  # which refuses an opening that is too long
    return terms


def _play(
    fixtures: Sequence[Fixture],
    agents: Mapping[str, Agent],
    workers: int,
    executor: Executor | None,
) -> list[tuple[Fixture, list[Outcome]]]:
    for agent in agents.values():
        require_agent(agent)
    workers = whole("workers", workers, 1, MOST_WORKERS)
    is_timed = fixtures[0].seconds is not None
    forfeits = is_timed or workers > 1 or executor is not None
    if forfeits and optional_import("psutil"):
        games = late_import("ttt.arena.workers").play_elsewhere(fixtures, agents, workers, executor)
    else:  # without psutil there are no workers, so an agent that hangs cannot be stopped
        games = _play_here(fixtures, agents, forfeits)

    results: list[list[Any]] = [[None] * fixture.games for fixture in fixtures]
    with closing(games), progress(sum(map(len, results)), "games") as bar:
        for index, number, outcome in games:
            results[index][number] = outcome
            bar.update()

    played = list(zip(fixtures, results))
    for fixture, outcomes in played:
        finished = [outcome.moves for outcome in outcomes if not outcome.reason]
        distinct = len(set(finished))
        if finished and distinct <= min(len(finished) / 4, 20):
            warnings.warn(
                f"the {len(finished)} games of {' against '.join(fixture.names)} are repeats of "
                f"only {distinct}, so they say little; raise opening= to vary them",
                stacklevel=3,
            )
            break
    return played


def _play_here(fixtures: Sequence[Fixture], agents: Mapping[str, Agent], forfeits: bool) -> Played:
    with seeds.preserve_rng():
        for index, fixture in enumerate(fixtures):
            seated = [
                fixture.forfeit_on_error(seat, partial(ask, agent))
                if forfeits
                else held_to_the_rules(agent)
                for seat, agent in enumerate(agents[name] for name in fixture.names)
            ]
            for number in range(fixture.games):
                yield index, number, fixture.reseed_and_play(seated, number)
