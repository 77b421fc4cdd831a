import random

import numpy as np
import pytest

import ttt
from tests.helpers import Row, exact_chances, value


def student(state):
    return (
        state.moves()[np.random.randint(len(state.moves()))]
        if random.random() < 0.5
        else random.choice(state.moves())
    )


@pytest.mark.parametrize(("agent", "n"), [(ttt.Random(), 2_000_000), (student, 5000)])
def test_random_play_matches_the_exact_values(agent, n):
    games = ttt.simulate(ttt.TicTacToe(), n, agent, agent, seed=1)
    assert np.bincount(games.winners) / n == pytest.approx(
        [8 / 63, 737 / 1260, 121 / 420], abs=2 / n**0.5
    )
    assert games.lengths.mean() == pytest.approx(3203 / 420, abs=5 / n**0.5)


def test_random_othello_and_the_wide_boards():
    assert (ttt.simulate(ttt.Othello(), 50_000, seed=1).winners == ttt.X).mean() == pytest.approx(
        0.454, abs=0.009
    )
    firsts = [game.moves[0] for game in ttt.simulate(ttt.TicTacToe(19, 3), 8000, seed=1)]
    assert len(set(firsts)) == 361 and np.mean(firsts, axis=0) == pytest.approx([9, 9], abs=0.25)


def test_a_seed_fixes_each_game_whatever_the_threads_or_count():
    one, two = (ttt.simulate(ttt.TicTacToe(), 500_000, seed=3, threads=n) for n in (1, 2))
    assert (one.winners == two.winners).all() and one[-1] == two[-1]
    assert list(one[:5]) == list(ttt.simulate(ttt.TicTacToe(), 5, seed=3))
    assert list(one[:5]) != list(ttt.simulate(ttt.TicTacToe(), 5, seed=4))


def test_a_seed_fixes_a_students_agent_and_leaves_the_generators_alone():
    before = random.getstate(), np.random.get_state()[1].tolist()
    a, b = (list(ttt.simulate(ttt.TicTacToe(), 20, student, student, seed=1)) for _ in range(2))
    assert a == b and len(set(a)) > 15
    assert before == (random.getstate(), np.random.get_state()[1].tolist())


@pytest.mark.parametrize("agent", [ttt.Random(), student])
def test_too_many_games_are_refused(agent):
    with pytest.raises(ValueError, match="would not fit in memory"):
        ttt.simulate(ttt.TicTacToe(), 10**13, agent)


def test_an_illegal_move_names_the_agent():
    def stubborn(state):
        return "a1"

    with pytest.raises(ValueError, match="stubborn made an illegal move: a1 is taken"):
        ttt.simulate(ttt.TicTacToe(), 1, stubborn, stubborn)


def test_perfect_play_against_random():
    wins = [exact_chances(ttt.TicTacToe(), ttt.Perfect(), side)[side] for side in (1, 2)]
    assert wins == pytest.approx([0.9678, 0.7775], abs=1e-4)


def test_an_audit_counts_every_tie_and_shows_a_defeat():
    report = ttt.audit(ttt.TicTacToe(), ttt.Random())
    assert len(report.blunders) == 4520 - 1329
    assert report.game.winner == 3 - report.side and "<img" in report._repr_html_()

    def first_free(state):
        return state.moves()[0]

    report = ttt.audit(ttt.TicTacToe(), first_free)
    assert all(-value(state.play(first_free(state))) < value(state) for state in report.blunders)
    turns = zip(report.game.states, report.game.moves)
    assert all(move == first_free(state) for state, move in turns if state.player == report.side)
    with pytest.raises(ValueError, match="more than 200,000"):
        ttt.audit(ttt.TicTacToe(5), first_free)


def test_slips_in_a_students_game_are_named():
    class NoProperty(Row):
        def winner(self):
            return None

    class NoDraw(Row):
        winner = None

    with pytest.raises(TypeError, match="@property"):
        ttt.simulate(NoProperty(), 1)
    for use in (ttt.solve, ttt.AlphaBeta(), ttt.Random(), lambda s: ttt.audit(s, ttt.Random())):
        with pytest.raises(ValueError, match="draw forgotten"):
            use(NoDraw((1, 2)))


def test_random_seed_fixes_an_agent_that_uses_numpy():
    def agent(state):
        return state.moves()[np.random.randint(len(state.moves()))]

    def games(seed):
        random.seed(seed)
        np.random.rand()
        return list(ttt.simulate(ttt.TicTacToe(), 5, agent, agent))

    assert games(1) == games(1) != games(2)


@pytest.mark.parametrize("start", [ttt.TicTacToe(), Row()], ids=["built in", "own"])
@pytest.mark.parametrize("count", [1, 2])
def test_a_move_made_of_arrays_is_an_illegal_move(start, count):
    move = np.zeros(count, int), np.arange(count)  # as np.where gives
    with pytest.raises(ValueError, match="illegal move.*arrays"):
        ttt.simulate(start, 1, lambda state: move)
    with pytest.raises(ValueError, match="as np.where gives them"):
        ttt.TicTacToe().play(move)
