"""A class's tournament: students' files in, standings out, and every finished match kept."""

import json
import os
import sys
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, suppress
from html import escape
from pathlib import Path
from typing import Any

from ttt import files, heuristics
from ttt.agents.base import Agent, Greedy, Random
from ttt.agents.minimax import AlphaBeta
from ttt.arena import seeds
from ttt.arena.matches import MOST_WORKERS, round_robin
from ttt.arena.pickling import dumps
from ttt.arena.referee import Fixture, Outcome
from ttt.arena.results import Tournament
from ttt.arena.schedule import play_all
from ttt.arena.worker import Worker
from ttt.arguments import whole
from ttt.course.entries import Entry, read_folder
from ttt.games.othello import Othello
from ttt.games.state import State
from ttt.views.tables import Table, image_html, tournament_html

LOADING_SECONDS = 20.0  # enough to import TensorFlow

PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Standings</title>
<style>
body {{ font: 15px system-ui, sans-serif; margin: 2em; color-scheme: light dark; }}
table {{ border-collapse: collapse; margin: 1em 0 2em; }} img {{ max-width: 100%; }}
th, td {{ padding: 0.3em 0.8em; text-align: left; border-bottom: 1px solid #8885; }}
</style>
<h1>Standings</h1><p>{terms}</p>{plot}
<h2>Each row's score against each column, and forfeits</h2>{tables}{problems}</html>
"""


def baselines(state: State) -> dict[str, Agent]:
    ours: dict[str, Agent] = {"random": Random()}
    if isinstance(state, Othello):
        ours |= {"greedy": Greedy(), "corners, depth 2": AlphaBeta(2, heuristics.corners)}
    ours |= {f"{heuristics.default(state)}, depth 2": AlphaBeta(2)}
    return {f"baseline: {name}": agent for name, agent in ours.items()}


def run(
    folder: Path,
    out: Path,
    start: State,
    with_baselines: bool,
    games: int,
    opening: int | None,
    seed: int,
    seconds: float,
    workers: int | None,
    scheduler: str | None,
) -> Tournament:
    if opening is None:
        opening = 4 if isinstance(start, Othello) else 2
    terms = games, opening, seeds.settle(seed), seconds
    round_robin(start, "ab", *terms)  # refuse bad terms before any student's code runs
    workers = whole("workers", _cores() if workers is None else workers, 1, MOST_WORKERS)
    entries, problems = read_folder(folder)
    problems |= dict(_unloadable(entries, start))
    for name, reason in problems.items():
        print(f"{name} is left out: {reason}", file=sys.stderr)
    agents: dict[str, Agent] = {name: e for name, e in entries.items() if name not in problems}
    if not agents:
        raise ValueError(f"{folder} holds no .py file or notebook with a working agent(state)")
    agents = (baselines(start) if with_baselines else {}) | agents
    fixtures = round_robin(start, agents, *terms)

    # A match is known by its terms and by both agents' code, so a changed file is played afresh.
    code = {name: getattr(agent, "digest", repr(agent)) for name, agent in agents.items()}
    keys = {f: str(seeds.derive(repr(f), *(code[name] for name in f.names))) for f in fixtures}
    out.mkdir(parents=True, exist_ok=True)
    saved = _journal(journal := out / "matches.jsonl")
    todo = [fixture for fixture in fixtures if keys[fixture] not in saved]
    print(f"{len(agents)} agents: {len(todo)} matches to play, {len(fixtures) - len(todo)} done.")
    with ExitStack() as stack:
        executor = stack.enter_context(_dask(scheduler)) if scheduler and todo else None
        log = stack.enter_context(journal.open("a", encoding="utf-8"))
        running = stack.enter_context(closing(play_all(todo, agents, workers, executor)))
        for fixture, outcomes in running:
            saved[keys[fixture]] = [outcome._replace(moves=()) for outcome in outcomes]
            results = [[outcome.points, outcome.reason] for outcome in outcomes]
            line = {"format": 1, "key": keys[fixture], "names": fixture.names, "games": results}
            line["check"] = _checksum(line)
            print(f"\n{json.dumps(line)}", end="", file=log, flush=True)

    result = Tournament((fixture, saved[keys[fixture]]) for fixture in fixtures)
    result.to_csv(out / "standings.csv")
    files.write(
        out / "standings.html", _page(result, fixtures[0], problems).encode(errors="replace")
    )
    print(f"{result!r}\nThe standings are in {out / 'standings.html'} and standings.csv.")
    return result


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _unloadable(entries: Mapping[str, Entry], start: State) -> Iterator[tuple[str, str]]:
    """Load each entry in a worker, by having it "play" a game that is already over."""
    while not start.over:
        start = start.play(start.moves()[0])
    pickled = {name: dumps(entry) for name, entry in entries.items()}
    with closing(Worker(pickled, LOADING_SECONDS)) as worker:
        for name in entries:
            [outcome] = worker.play(Fixture(start, (name, name), 1, 0, 0, None), range(1))
            if reason := outcome.reason:
                yield name, reason if "did not load" in reason else f"while loading, it {reason}"


def _journal(path: Path) -> dict[str, list[Outcome]]:
    saved = {}
    for line in path.read_bytes().splitlines() if path.exists() else []:
        with suppress(Exception):  # a line that was cut short or damaged is played again
            match = json.loads(line)
            if match.pop("check") == _checksum(match):
                saved[match["key"]] = [Outcome(n, (), reason) for n, reason in match["games"]]
    return saved


def _checksum(line: Any) -> int:
    return zlib.crc32(json.dumps(line).encode())


def _dask(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise ValueError('--scheduler needs Dask: pip install "dask[distributed]"') from None
    return Client(address, timeout=10)


def _page(result: Tournament, fixture: Fixture, problems: Mapping[str, str]) -> str:
    terms = (
        f"{type(fixture.start).__name__}, {fixture.games} games for each pair, from paired "
        f"openings of {fixture.opening} random plies, at {fixture.seconds:g} s a move. "
        "A draw counts half. "
        "Where two intervals overlap much, the order of those two agents may be luck."
    )
    left_out = Table([["file", "reason"], *map(list, sorted(problems.items()))])._repr_html_()
    return PAGE.format(
        terms=escape(terms),
        plot=image_html(result.plot("Scores"), "Each agent's score and interval, as in the table"),
        tables=tournament_html(result, most_forfeits=float("inf")),
        problems=f"<h2>Left out</h2>{left_out}" if problems else "",
    )
