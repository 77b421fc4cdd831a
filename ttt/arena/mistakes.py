"""What a review finds, and how it says so."""

from dataclasses import dataclass

from ttt.core.state import Move
from ttt.formats.moves import listed
from ttt.games.moves import move_name
from ttt.games.records import Game
from ttt.games.survey import side_name

RESULT_NAMES = {1: "a win", 0: "a draw", -1: "a loss"}
BARS = "▁▂▃▄▅▆▇"


@dataclass(frozen=True)
class Mistake:
    ply: int  # its index in `game.moves`
    played: Move
    best: Move
    loss: float  # how much of the expected result it gave away: 2 turns a win into a loss
    exact: bool
    line: tuple[Move, ...]  # how the game could go on from the move played, to punish it
    before: float  # the result that its mover could expect, before it


@dataclass(frozen=True, repr=False)
class Review:
    game: Game
    values: list[float]  # for each of `game.states`, the expected result for X, from -1 to 1
    exact: list[bool]  # for each of those, is it exact?
    mistakes: list[Mistake]  # worst first
    unclear: list[int]  # the plies that it could not judge, as its estimates were too noisy
    estimator: str  # what made the estimates

    @property
    def basis(self) -> str:
        """Which parts are exact, and which are estimates."""
        if all(self.exact):
            return "This review is exact: every position was solved."
        estimates = f"estimates, by {self.estimator}"
        last_estimate = max(ply for ply, exact in enumerate(self.exact) if not exact)
        if last_estimate >= len(self.game.moves) - 1:
            return f"The solver could not reach these positions, so the values are {estimates}."
        return f"From move {last_estimate + 2} on, it is exact. Before that they are {estimates}."

    @property
    def summary(self) -> str:
        count = len(self.mistakes)
        if count == 0:
            found = "Nobody made a mistake." if all(self.exact) else "No clear mistake was found."
        else:
            found = "There was one mistake." if count == 1 else f"There were {count} mistakes."
        if self.unclear:
            numbers = listed([str(ply + 1) for ply in self.unclear], most=8)
            which = f"moves {numbers}" if self.unclear[1:] else f"move {numbers}"
            found += f" The estimates are too rough to tell about {which}."
        return f"{found} {self._turning_point()}".strip()

    def _turning_point(self) -> str:
        """A game may also slip away by steps too small to see, or be lost from its start."""
        winner, ply = self.game.winner, len(self.values) - 1
        if not winner:
            return ""
        while ply and self.exact[ply - 1] and self.values[ply - 1] == self.values[-1]:
            ply -= 1
        name = side_name(self.game.start, winner)
        if ply == 0:
            return f"{name} could force a win from the start."
        if self.exact[ply - 1] or ply == len(self.game.moves):
            return ""  # one of the mistakes shows it
        return f"By move {ply}, or sooner, {name} could force a win."

    def describe(self, mistake: Mistake) -> str:
        state = self.game.states[mistake.ply]
        side = side_name(state, state.player)
        played, best = move_name(state, mistake.played), move_name(state, mistake.best)
        before, after = mistake.before, mistake.before - mistake.loss
        if mistake.exact and before in RESULT_NAMES and after in RESULT_NAMES:
            cost = f"turned {RESULT_NAMES[int(before)]} into {RESULT_NAMES[int(after)]}"
        else:
            cost = f"took {side}'s expected result from {before:+.2f} to {after:+.2f}"
            cost += "" if mistake.exact else " (an estimate)"
        return f"Move {mistake.ply + 1}: {side} played {played}, which {cost}. {best} was better."

    def line_of(self, mistake: Mistake) -> Game:
        """The mistake and what follows it, from the position in which it was made."""
        return Game(self.game.states[mistake.ply], (mistake.played, *mistake.line))

    def describe_line(self, mistake: Mistake) -> str:
        if not mistake.line:
            return ""
        line = self.line_of(mistake)
        moves, end = Game(line.states[1], mistake.line), line.states[-1]
        answer = f"The answer to {move_name(line.start, mistake.played)} is {moves}"
        if not end.over:
            is_lost = mistake.exact and mistake.before - mistake.loss == -1
            return f"{answer}, on the way to a sure win." if is_lost else f"{answer}."
        result = f"{side_name(end, end.winner)} wins" if end.winner else "it is a draw"
        return f"{answer}, and {result}."

    def __str__(self) -> str:
        graph = "".join(BARS[round((value + 1) / 2 * (len(BARS) - 1))] for value in self.values)
        high = side_name(self.game.start, 1)
        lines = [f"Who was winning (high is good for {high}): {graph}", self.basis, self.summary]
        for mistake in self.mistakes:
            lines.append(f"- {self.describe(mistake)} {self.describe_line(mistake)}".rstrip())
        return "\n".join(lines)

    __repr__ = __str__
