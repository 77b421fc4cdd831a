"""matches.jsonl: a line for each finished match, so that a tournament can carry on after a stop."""

import json
import zlib
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ttt import seeds
from ttt.arena.referee import Fixture, Outcome
from ttt.games.records import Game
from ttt_classroom.tournament.pool import Finished

FORMAT = 1
GAMES_KEPT = 2  # of each match, to show. They are in a field that a journal need not have


class Played(NamedTuple):
    outcomes: list[Outcome]  # with no moves, which a large class has no room for
    move_lists: list[str]  # of the first few games
    used: Mapping[str, list[str]]  # the ready-made players that each agent was seen to use


def match_key(fixture: Fixture, game: str, code: Mapping[str, str]) -> str:
    """A match is known by its terms and by both agents' code, so a changed file is played afresh.

    Journals that users have kept depend on every character of this text.
    """
    terms = (
        f"Fixture(start={game}, names={fixture.names!r}, games={fixture.games}, "
        f"opening={fixture.opening}, seed={fixture.seed}, seconds={fixture.seconds})"
    )
    return str(seeds.derive(terms, *(code[name] for name in fixture.names)))


def read_journal(path: Path) -> dict[str, Played]:
    """Each match, by its key."""
    saved = {}
    for line in path.read_bytes().splitlines() if path.exists() else []:
        with suppress(Exception):  # a line that was cut short or damaged is played again
            match = json.loads(line)
            if match.pop("check") == _checksum(match):
                saved[match["key"]] = _played(match)
    return saved


def add_to_journal(path: Path, key: str, finished: Finished) -> Played:
    fixture, outcomes, used = finished
    games = [[outcome.points, outcome.reason] for outcome in outcomes]
    moves = [str(Game(fixture.start, outcome.moves)) for outcome in outcomes[:GAMES_KEPT]]
    match = {"format": FORMAT, "key": key, "names": fixture.names, "games": games, "moves": moves}
    match |= {"used": used} if used else {}
    match["check"] = _checksum(match)
    with path.open("a", encoding="utf-8") as file:
        file.write(f"\n{json.dumps(match)}")  # the line end goes first, in case the last was cut
    return _played(match)


def _played(match: Mapping[str, Any]) -> Played:
    outcomes = [_outcome(*game) for game in match["games"]]
    return Played(outcomes, match.get("moves", []), match.get("used", {}))


@lru_cache(1000)  # nearly all are one of three, so they can be shared
def _outcome(points: float, reason: str | None) -> Outcome:
    return Outcome(points, (), reason)


def _checksum(match: Mapping[str, object]) -> int:
    return zlib.crc32(json.dumps(match).encode())
