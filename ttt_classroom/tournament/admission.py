"""Loading each entry once before any match, to see who can play and how fast."""

import statistics
from collections.abc import Iterable
from dataclasses import dataclass, field

from ttt.progress import progress
from ttt.supervisor import ProcessDied
from ttt_classroom.tournament.players import Player
from ttt_classroom.tournament.pool import PlayerPool

UNWRITTEN = "raised NotImplementedError"
MOST_NOTES = 10


@dataclass
class Admission:
    refusal: str = ""  # why it is left out, if it is
    notes: list[str] = field(default_factory=list)  # on what went wrong while it loaded
    seconds_a_game: float = 0.0  # of its own thinking, roughly
    seconds_to_load: float = 0.0
    memory: int = 0  # in bytes
    used: set[str] = field(default_factory=set)  # as `Player` has it


def admit(pool: PlayerPool, names: Iterable[str], allowance: float) -> dict[str, Admission]:
    def examine(name: str, players: list[Player]) -> tuple[str, Admission]:
        admission = _examine(pool, players[0], allowance)
        admission.used = players[0].used.copy()
        return name, admission

    names, found = list(names), {}
    with progress(len(names), "entries") as bar:
        for name, admission in pool.each(names, lambda name: [name], examine):
            found[name] = admission
            bar.update()
    return dict(sorted(found.items()))


def _examine(pool: PlayerPool, player: Player, allowance: float) -> Admission:
    try:
        player.load()
    except ProcessDied as death:
        return Admission(f"it {death}")
    notes = player.notes[:MOST_NOTES]
    if len(player.notes) > MOST_NOTES:
        notes.append(f"{len(player.notes) - MOST_NOTES} more statements failed")
    if not player.has_agent:
        return Admission("; ".join(["it does not define agent(state)", *notes]))
    try:
        _, troubles, times, _ = zip(*pool.trial_moves(player, allowance))
    except ProcessDied:  # it may do better in other positions, so it plays
        return Admission("", notes)
    if all(trouble.startswith(UNWRITTEN) for trouble in troubles):
        return Admission(
            "its agent, or a function that it calls, has not been written: "
            "it raises NotImplementedError"
        )
    if all(troubles):
        notes.append(f"on every trial move, its agent {troubles[0]}")
    thinking = statistics.median(times) * pool.survey.mean_turns / 2
    return Admission("", notes, thinking, player.seconds_to_load + sum(times), player.memory())
