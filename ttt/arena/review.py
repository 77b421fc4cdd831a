"""`ttt.review`: who was winning at each move of a game, and where each side went wrong."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ttt import seeds
from ttt.agents.backend import PlainBackend, engine_backend, someone_waiting
from ttt.agents.base import has_scores, name_of, require_agent, require_permission_to_search
from ttt.agents.budgets import Budget, Endless, OutOfBudget
from ttt.arena.estimators import (
    ByScores,
    Estimate,
    Estimator,
    Evaluation,
    by_engine,
    by_tree_search,
    proven,
    side_of,
)
from ttt.arena.mistakes import Mistake, Review
from ttt.core.expectimax import after_the_dice
from ttt.core.intervals import Z
from ttt.core.state import CHANCE, Agent, Move, State, X
from ttt.games.base import expertise_of, is_built_in
from ttt.games.records import Game, Games
from ttt.games.survey import has_dice
from ttt.progress import progress

# The work that each backend does in about a second. A wide bitboard is slower.
PLAIN_WORK, WIDE_WORK, COMPILED_WORK = 60_000, 1_000_000, 10_000_000
SOLVING, ESTIMATING, ONE_ESTIMATE = 3.0, 6.0, 0.3  # the most such seconds for each job

SMALLEST_MISTAKE = 0.2  # of an estimated one. An estimator can be that far out with no noise at all
HINDSIGHT = 0.75  # the share of an estimated value that comes from how the game went on
EXACT_LINE, ESTIMATED_LINE = 10, 3  # the most plies to show

Evaluate = Callable[[State, float], Evaluation]  # given a position, and its share of the usual work


def review(game: Game, agent: Agent | None = None) -> Review:
    """Who was winning at each move, and each move that threw something away.

    It is exact where the solver reaches. Elsewhere it goes by the `agent`'s scores or, without one,
    by the strongest search that we have for the game.
    """
    if isinstance(game, Games):
        raise TypeError("review takes one game: pick it out, as in ttt.review(games[0])")
    if not isinstance(game, Game):
        raise TypeError(
            "review takes a game, such as board.game, ttt.replay(state, text) or "
            f"ttt.simulate(state, 1)[0], not {game!r:.60}"
        )
    with progress(len(game.states), "positions") as bar:
        return review_with_progress(game, agent, bar.update)


def review_with_progress(game: Game, agent: Agent | None, tick: Callable[[], object]) -> Review:
    """`tick` is called once for each of the game's states."""
    require_permission_to_search()
    if agent is not None:
        require_agent(agent)
        if not has_scores(agent):
            raise TypeError(
                f"a review needs an agent with scores(state), such as ttt.MCTS(); "
                f"{name_of(agent)} has none"
            )
    # It must not change the games that are played after it, nor depend on those before.
    with seeds.preserve_rng(), someone_waiting():
        seeds.reseed(0)
        return Reviewer(game).review(agent, tick)


class Reviewer:
    def __init__(self, game: Game) -> None:
        start = game.start
        self._game, self._has_dice = game, has_dice(start)
        self._solver = PlainBackend() if self._has_dice else engine_backend(start)
        self._speed = PLAIN_WORK
        if is_built_in(start) and self._solver.is_compiled:
            self._speed = WIDE_WORK if start.grid.is_wide else COMPILED_WORK
        self._solved: dict[State, Evaluation] = {}
        self._guessed: dict[tuple[State, float], Evaluation] = {}

    def review(self, agent: Any, tick: Callable[[], object]) -> Review:
        states = self._game.states
        unsolved = states[: self._solve_from_the_end(tick)]
        name = self._choose_estimator(agent, [state for state in unsolved if _is_a_choice(state)])

        # From the end again. `later` is the estimate for the position after this ply's move.
        estimates: list[Estimate] = []
        mistakes, unclear = [], []
        for ply, state in reversed(list(enumerate(states))):
            estimate = self._estimate(state, self._evaluate)
            if estimates and _is_a_choice(state):
                mistake, is_clear = self._judge(ply, later=estimates[0])
                mistakes += [mistake] if mistake else []
                unclear += [] if is_clear else [ply]
                estimate = _with_hindsight(
                    state, estimate, estimates[0], mistake.loss if mistake else 0
                )
            estimates.insert(0, estimate)
            if ply < len(unsolved):
                tick()

        mistakes.sort(key=lambda mistake: (-round(mistake.loss, 9), mistake.ply))
        budget = Budget(max_nodes=SOLVING * self._speed)
        mistakes = [replace(mistake, line=self._line(mistake, budget)) for mistake in mistakes]
        values, exact = [each.value + 0.0 for each in estimates], [each.exact for each in estimates]
        return Review(self._game, values, exact, mistakes, sorted(unclear), name)

    def _solve_from_the_end(self, tick: Callable[[], object]) -> int:
        """Solve the game's states until the budget is spent, and say how many are left."""
        budget = Budget(max_nodes=SOLVING * self._speed)
        for ply, state in reversed(list(enumerate(self._game.states))):
            is_a_roll = state.player == CHANCE and not state.over
            turns = filter(_is_a_choice, after_the_dice(state) if is_a_roll else [state])
            if not all(self._solve(turn, budget) for turn in turns):
                return ply + 1
            tick()
        return 0

    def _solve(self, state: State, budget: Budget) -> Evaluation | None:
        if state not in self._solved:
            try:
                if self._has_dice:
                    results = self._solver.expectimax(state, math.inf, budget)
                else:
                    margins = self._solver.solve(state, budget).values
                    results = {move: float(np.sign(margin)) for move, margin in margins.items()}
            except (OutOfBudget, Endless):
                return None
            wins = [
                m
                for m in state.moves()
                if (end := state.play(m)).over and end.winner == state.player
            ]
            self._solved[state] = proven(state, results | dict.fromkeys(wins, 1.0))
        return self._solved[state]

    def _choose_estimator(self, agent: Any, turns: list[State]) -> str:
        """Choose what to go by in these positions, and give its name."""
        self._work = self._speed * min(ONE_ESTIMATE, ESTIMATING / (2 * len(turns) or 1))
        self._estimator: Estimator
        if agent is not None:
            self._estimator = by_scores = ByScores(agent, turns)
            return name_of(agent) + ", with its scores squeezed into -1 to 1" * bool(
                by_scores.scale
            )
        if "engine" in expertise_of(self._game.start).networks():
            self._estimator = by_engine
            return "the engine"
        self._estimator = partial(by_tree_search, has_dice=self._has_dice)
        return "tree search"

    def _evaluate(self, state: State, share: float) -> Evaluation:
        return self._solved.get(state) or self._guess(state, share)

    def _guess(self, state: State, share: float) -> Evaluation:
        key = state, 1.0 if (state, 1.0) in self._guessed else share
        if key not in self._guessed:
            self._guessed[key] = self._estimator(state, share * self._work)
        return self._guessed[key]

    def _estimate(self, state: State, evaluate: Evaluate, share: float = 1.0) -> Estimate:
        """Before a roll it is the mean over every roll, since the one that came up is only luck."""
        if state.over:
            return Estimate(state.utility(X), exact=True)
        if state.player != CHANCE:
            return evaluate(state, share).estimate
        chances = after_the_dice(state).items()
        parts = [(chance, self._estimate(after, evaluate, chance)) for after, chance in chances]
        value = sum(chance * each.value for chance, each in parts)
        error = math.hypot(*(chance * each.error for chance, each in parts))
        return Estimate(round(value, 12), error, all(each.exact for _, each in parts))

    def _judge(self, ply: int, later: Estimate) -> tuple[Mistake | None, bool]:
        """Give the mistake that was made at this ply, if any; and whether we can be sure."""
        state, move = self._game.states[ply], self._game.moves[ply]
        evaluation, side = self._evaluate(state, 1.0), side_of(state)
        if move == evaluation.best:
            return None, True

        # An estimate of -0.2 and then an exact -1 is no sign of a mistake, as the game may have
        # been lost already. So we compare an estimate with an estimate, made in the same way.
        evaluate = self._evaluate if evaluation.estimate.exact else self._guess
        best, played = (
            evaluation.by_move.get(each) or self._estimate(state.play(each), evaluate)
            for each in (evaluation.best, move)
        )
        if later.exact and side * later.value > side * played.value:
            played = later

        loss, noise = side * (best.value - played.value), Z * math.hypot(best.error, played.error)
        is_exact = best.exact and played.exact
        # With dice, a sure win is rare, so any result that is clearly less is a mistake.
        smallest = 1e-9 if is_exact or (best.exact and self._has_dice) else SMALLEST_MISTAKE
        if loss - noise < smallest:
            return None, loss + noise < smallest
        return Mistake(ply, move, evaluation.best, loss, is_exact, (), side * best.value), True

    def _line(self, mistake: Mistake, budget: Budget) -> tuple[Move, ...]:
        """Find the best play for both sides after it, as far as the next roll."""
        state = self._game.states[mistake.ply + 1]
        line: list[Move] = []
        while len(line) < (EXACT_LINE if mistake.exact else ESTIMATED_LINE) and _is_a_choice(state):
            found = self._solve(state, budget) if mistake.exact else self._evaluate(state, 0.25)
            if found is None:
                break
            line.append(found.best)
            state = state.play(found.best)
        return tuple(line)


def _with_hindsight(state: State, own: Estimate, later: Estimate, loss: float) -> Estimate:
    """Bring an estimate into line with what followed, so that the graph falls only at a mistake.

    Without this it would leap where the solver takes over. And the mover could always have played
    as they did, so their position is worth at least as much as the next one.
    """
    side = side_of(state)
    if own.exact or (later.exact and later.value == side):
        return own if own.exact else later
    by_hindsight = min(side * later.value + loss, 1)
    value = HINDSIGHT * by_hindsight + (1 - HINDSIGHT) * side * own.value
    return Estimate(side * max(value, side * later.value), own.error)


def _is_a_choice(state: State) -> bool:
    return not state.over and state.player != CHANCE
