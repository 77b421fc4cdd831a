"""Fair comparisons: two agents in a `match`, or several in a `tournament`."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import combinations

from ttt.agents.base import name_of
from ttt.agents.checks import require_agent, require_unfinished
from ttt.arena import seeds
from ttt.arena.memory import require_memory
from ttt.arena.referee import Fixture, Outcome
from ttt.arena.results import Match, Tournament
from ttt.arena.schedule import Executor, play_all
from ttt.arguments import time_limit, whole
from ttt.core.state import Agent, State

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
    fixture = replace(terms, names=names, seed=seeds.settle(seed))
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
    fixtures = round_robin(state, agents, games, opening, seeds.settle(seed), seconds)
    return Tournament(_play(fixtures, agents, workers, executor))


def quiet_match(state: State, a: Agent, b: Agent, games: int, opening: int, seed: int) -> Match:
    """A match for the library's own use: played here, with no progress bar and no warnings."""
    fixture = Fixture(state, ("a", "b"), games, opening, seed, None)
    with seeds.borrowed():
        outcomes = [fixture.play((a, b), number) for number in range(games)]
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
    with closing(play_all(fixtures, agents, workers, executor)) as running:
        played = list(running)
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
