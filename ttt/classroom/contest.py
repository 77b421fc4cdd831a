"""A class's tournament: students' files in, standings out, and every finished match kept."""

import os
import random
import sys
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from pathlib import Path

from ttt import files
from ttt.arena import seeds
from ttt.arena.matches import MOST_WORKERS, round_robin
from ttt.arena.pickling import dumps
from ttt.arena.referee import Fixture
from ttt.arena.results import Tournament
from ttt.arena.schedule import DaskClient, play_all
from ttt.arena.worker import Worker
from ttt.arguments import whole
from ttt.classroom.baselines import baselines
from ttt.classroom.entries import Entry, read_folder
from ttt.classroom.journal import add_to_journal, match_key, read_journal
from ttt.classroom.standings import standings_page
from ttt.core.state import Agent, State
from ttt.games.registry import declaration_of
from ttt.games.survey import random_game
from ttt.interrupts import uninterrupted

LOADING_SECONDS = 20.0  # enough to import TensorFlow


@dataclass(frozen=True, kw_only=True)
class Terms:
    """What decides a tournament's results."""

    start: State
    game_id: str  # it changes whenever the game does
    games: int  # for each pair
    opening: int | None  # None is the game's own choice
    seed: int
    seconds: float
    with_baselines: bool

    def fixtures(self, names: list[str]) -> list[Fixture]:
        opening = declaration_of(self.start).opening if self.opening is None else self.opening
        seed = seeds.settle(self.seed)
        return round_robin(self.start, names, self.games, opening, seed, self.seconds)


def run(
    folder: Path, out: Path, terms: Terms, workers: int | None, scheduler: str | None
) -> Tournament:
    terms.fixtures(["a", "b"])  # to refuse bad terms before any student's code runs
    workers = whole("workers", _cores() if workers is None else workers, 1, MOST_WORKERS)
    entries, problems = read_folder(folder)
    problems |= dict(_unloadable(entries, terms.start))
    for name, reason in problems.items():
        print(f"{name} is left out: {reason}", file=sys.stderr)
    entries = {name: entry for name, entry in entries.items() if name not in problems}
    if not entries:
        raise ValueError(f"{folder} holds no .py file or notebook with a working agent(state)")

    ours = baselines(terms.start) if terms.with_baselines else {}
    agents: dict[str, Agent] = {f"baseline: {name}": agent for name, agent in ours.items()}
    code = {name: repr(agent) for name, agent in agents.items()}
    agents |= entries
    code |= {name: entry.digest for name, entry in entries.items()}
    fixtures = terms.fixtures(list(agents))
    keys = {fixture.names: match_key(fixture, terms.game_id, code) for fixture in fixtures}

    out.mkdir(parents=True, exist_ok=True)
    journal = out / "matches.jsonl"
    journal.touch()  # so that a folder that cannot be written to is found before any game
    played = read_journal(journal)
    to_play = [fixture for fixture in fixtures if keys[fixture.names] not in played]
    done = len(fixtures) - len(to_play)
    print(f"{len(agents)} agents: {len(to_play)} matches to play, {done} done.")
    with (
        _dask(scheduler) if scheduler and to_play else nullcontext() as executor,
        closing(play_all(to_play, agents, workers, executor)) as finishing,
    ):
        for fixture, outcomes in finishing:
            add_to_journal(journal, keys[fixture.names], fixture, outcomes)
            played[keys[fixture.names]] = [outcome._replace(moves=()) for outcome in outcomes]

    result = Tournament((fixture, played[keys[fixture.names]]) for fixture in fixtures)
    result.to_csv(out / "standings.csv")
    page = standings_page(result, fixtures[0], problems)
    files.write(out / "standings.html", page.encode(errors="replace"))
    print(f"{result!r}\nThe standings are in {out / 'standings.html'} and standings.csv.")
    return result


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _unloadable(entries: Mapping[str, Entry], start: State) -> Iterator[tuple[str, str]]:
    """Load each entry in a worker, by having it "play" a game that is already over."""
    *_, end = random_game(start, random.Random(0))
    pickled = {name: dumps(entry) for name, entry in entries.items()}
    with closing(Worker(pickled, LOADING_SECONDS)) as worker:
        for name in entries:
            [outcome] = worker.play(Fixture(end, (name, name), 1, 0, 0, None), range(1))
            reason = outcome.reason
            if reason:
                yield name, reason if "did not load" in reason else f"while loading, it {reason}"


def _dask(address: str) -> AbstractContextManager[DaskClient]:
    try:
        with uninterrupted():
            from distributed import Client
    except ImportError:
        raise ValueError('--scheduler needs Dask: pip install "dask[distributed]"') from None
    return Client(address, timeout=10)
