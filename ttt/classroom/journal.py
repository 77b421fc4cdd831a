"""matches.jsonl: a line for each finished match, so that a tournament can carry on after a stop."""

import json
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from ttt.arena import seeds
from ttt.arena.referee import Fixture, Outcome

FORMAT = 1


def match_key(fixture: Fixture, game: str, code: Mapping[str, str]) -> str:
    """A match is known by its terms and by both agents' code, so a changed file is played afresh.

    Journals that users have kept depend on every character of this text.
    """
    terms = (
        f"Fixture(start={game}, names={fixture.names!r}, games={fixture.games}, "
        f"opening={fixture.opening}, seed={fixture.seed}, seconds={fixture.seconds})"
    )
    return str(seeds.derive(terms, *(code[name] for name in fixture.names)))


def read_journal(path: Path) -> dict[str, list[Outcome]]:
    """Each match's outcomes, by its key. They have no moves."""
    saved = {}
    for line in path.read_bytes().splitlines() if path.exists() else []:
        with suppress(Exception):  # a line that was cut short or damaged is played again
            match = json.loads(line)
            if match.pop("check") == _checksum(match):
                games = match["games"]
                saved[match["key"]] = [Outcome(points, (), reason) for points, reason in games]
    return saved


def add_to_journal(path: Path, key: str, fixture: Fixture, outcomes: Sequence[Outcome]) -> None:
    games = [[outcome.points, outcome.reason] for outcome in outcomes]
    match = {"format": FORMAT, "key": key, "names": fixture.names, "games": games}
    match["check"] = _checksum(match)
    with path.open("a", encoding="utf-8") as file:
        file.write(f"\n{json.dumps(match)}")  # the line end goes first, in case the last was cut


def _checksum(match: Mapping[str, object]) -> int:
    return zlib.crc32(json.dumps(match).encode())
