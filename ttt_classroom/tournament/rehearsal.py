"""`ttt.rehearse`: a student's own trial of their entry, under the tournament's conditions."""

from collections import Counter
from dataclasses import dataclass
from html import escape
from pathlib import Path

from ttt.arena.results import Match
from ttt.core.state import State
from ttt.files import FilePath
from ttt.formats.moves import with_interval
from ttt.games.othello.game import Othello
from ttt.progress import notice, progress
from ttt_classroom.tournament.contest import Roster, Terms, load_entries
from ttt_classroom.tournament.entries import read_entry
from ttt_classroom.tournament.forfeits import counted

YOU = "you"


@dataclass(frozen=True, repr=False)
class Rehearsal:
    matches: dict[str, Match]  # against each baseline, from the entry's side
    notes: list[str]  # on what went wrong while it loaded

    def __repr__(self) -> str:
        lines = [f"Note: {note}." for note in self.notes]
        for name, match in self.matches.items():
            lines.append(f"Against {name}: {with_interval(match.score, *match.interval)}")
        forfeits: Counter[str] = counted(self.matches.values(), YOU)
        lines += [f"You forfeited {count}, as your agent {why}." for why, count in forfeits.items()]
        return "\n".join(lines if forfeits else [*lines, "You forfeited no games."])

    def _repr_html_(self) -> str:
        return (
            f'<pre class="tex2jax_ignore" style="white-space: pre-wrap">{escape(repr(self))}</pre>'
        )


def rehearse(
    path: FilePath, state: State | None = None, *, games: int = 4, seconds: float = 0.15
) -> Rehearsal:
    """Load a saved file, folder or zip as a class tournament would, and play it against our agents.

    The game is Othello unless `state` says otherwise. If the tournament would leave the entry out,
    this raises ValueError with the reason.
    """
    file = Path(path).expanduser().resolve()
    if not file.exists():
        raise FileNotFoundError(f"there is no {path} in {Path.cwd()}. Have you saved it?")
    start = Othello() if state is None else state
    terms = Terms(
        start=start, game_id="", games=games, opening=None, seed=0, seconds=seconds,
        with_baselines=True, confines=False,
    )  # fmt: skip
    roster = Roster({YOU: read_entry(file, sorted(file.parent.iterdir()))}, {})

    with notice(f"Rehearsing {file.name} ..."), load_entries(roster, terms, workers=1) as pool:
        if roster.left_out:
            raise ValueError(f"{path} would be left out: {roster.left_out[YOU]}")
        fixtures = [each for each in terms.fixtures(list(roster.digests)) if YOU in each.names]
        matches = {}
        with progress(len(fixtures), "matches") as bar:
            for fixture, outcomes, _ in pool.play(fixtures):
                theirs = Match(fixture.names, start, tuple(outcomes))  # "baseline" sorts first
                matches[fixture.names[0].removeprefix("baseline: ")] = theirs._reversed()
                bar.update()
    return Rehearsal(matches, roster.admissions[YOU].notes)
