import csv
import functools
import os
import random
import sys
import time
from functools import partial

import numpy as np
import psutil
import pytest

import ttt
from tests.helpers import Row
from ttt.arena.referee import Fixture, ask

START = ttt.Isolation(5)


def test_openings_are_paired_and_sides_swapped():
    seen = []

    def spy(state):
        seen.append(state.player)
        return state.moves()[0]

    result = ttt.match(START, spy, ttt.Random(), games=20, opening=3, seed=1)
    openings = [game.moves[:3] for game in result.games]
    assert openings[::2] == openings[1::2] and len(set(openings)) == 10
    assert set(seen) == {1, 2}
    assert result.points.tolist() == [
        float(g.winner == 1 + n % 2) for n, g in enumerate(result.games)
    ]
    assert result.wins + result.draws + result.losses == 20


@pytest.mark.parametrize("pairs", [10, 50, 400])
@pytest.mark.parametrize(
    "chances",
    [
        (0.25, 0.5, 0.25),
        (0.5, 0, 0.5),
        (0.05, 0.9, 0.05),
        (0.09, 0.42, 0.49),
        (0.001, 0.02, 0.979),
        (0.03, 0, 0.97),
    ],
)
def test_intervals_cover_the_truth(chances, pairs):
    samples = np.random.default_rng(0).choice([0, 0.5, 1], (2000, pairs), p=chances)
    truth = chances[1] / 2 + chances[2]
    covered = np.mean([low <= truth <= high for low, high in map(ttt.interval, samples)])
    assert covered > 0.93
    assert covered < 0.97 or pairs < 400 or max(chances) > 0.8


def test_intervals_at_the_extremes():
    low, high = ttt.interval([1] * 20)
    assert high == 1 and 0.75 < low < 0.025 ** (1 / 20)  # no narrower than the exact bound
    assert ttt.interval([0] * 20) == pytest.approx((0, 1 - low))


def test_repeats_are_warned_of():
    with pytest.warns(UserWarning, match="repeats of only 1"):
        ttt.match(START, lambda s: s.moves()[0], lambda s: s.moves()[0], games=20)


@pytest.mark.parametrize(
    ("terms", "why"),
    [
        ({"games": 3}, "even"),
        ({"opening": 9}, "too long"),
        ({"workers": 0}, "workers"),
        ({"games": 10**13}, "memory"),
    ],
)
def test_bad_terms(terms, why):
    with pytest.raises(ValueError, match=why):
        ttt.match(ttt.TicTacToe(), ttt.Random(), ttt.Random(), **terms)


def test_workers_give_the_same_games_and_take_a_notebooks_functions():
    @functools.cache
    def room(state):
        return 0 if state.over else 1 + room(state.play(state.moves()[0]))

    class Memory:
        @functools.cached_property
        def greeting(self):
            return "→ a student's debugging"

    def student(state):
        print(Memory().greeting)
        return max(
            state.moves(),
            key=lambda m: room(state.play(m)) + 3 * random.random() + np.random.rand(),
        )

    for start in (START, Row()):
        runs = [
            ttt.match(start, student, ttt.MCTS(20), 12, 1, seed=5, workers=n) for n in (1, 2, 3)
        ]
        assert runs[0].games == runs[1].games == runs[2].games and not runs[1].forfeits


def forever(state):
    while True:
        pass


FAULTS = {
    "raised ZeroDivisionError": lambda state: 1 / 0,
    "raised SystemExit": lambda state: sys.exit(),
    "raised EOFError": lambda state: input(),
    "illegal move": lambda state: "z9",
    "limit of 0.5 s": lambda state: time.sleep(0.9),
    "gave no answer": forever,
    "ended its process": lambda state: os._exit(1),
}


@pytest.mark.parametrize("reason", FAULTS)
def test_a_fault_forfeits_that_game_alone(reason):
    fault = FAULTS[reason]

    def faulty(state):
        return fault(state) if state.player == ttt.O else state.moves()[0]

    result = ttt.match(START, faulty, ttt.Random(), games=4, seconds=0.5, seed=1)
    assert [(f.game, f.agent) for f in result.forfeits] == [(1, "faulty"), (3, "faulty")]
    assert all(reason in each.reason for each in result.forfeits)
    assert result.games[2].winner and result.points[1] == result.points[3] == 0


def test_a_late_move_forfeits_even_if_it_comes_before_the_process_is_ended(monkeypatch):
    now = [0.0]
    monkeypatch.setattr("ttt.clock.now", lambda: now[0])

    def outcome(taken):
        def slow(state):
            now[0] += taken
            return state.moves()[0]

        fixture = Fixture(START, ("slow", "random"), 2, 0, seed=1, seconds=1.0)
        return fixture.play((fixture.forfeit_on_error(0, partial(ask, slow)), ttt.Random()), 0)

    assert outcome(1.54).reason is None
    assert outcome(1.56) == (0, (), "took 1.56 s over a move, with a limit of 1 s")


def test_a_match_counts_each_pair_as_one_result():
    # Both players are perfect, so the opening alone decides each game, and every pair is level.
    result = ttt.match(START, ttt.Perfect(), ttt.Perfect(), 200, opening=2, seed=1)
    assert result.wins == result.losses > 20
    assert result.interval == ttt.interval([0.5] * 100)


def test_without_workers_the_exception_surfaces():
    with pytest.raises(ZeroDivisionError):
        ttt.match(START, lambda state: 1 / 0, ttt.Random())


def test_compiling_is_off_the_clock(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    assert not ttt.match(
        START, lambda s: ttt.AlphaBeta(2)(s), ttt.Random(), 2, seconds=0.3
    ).forfeits
    assert list(tmp_path.rglob("*.nbc"))


def test_an_interrupt_leaves_no_process(press_stop):
    before = set(psutil.Process().children(recursive=True))
    press_stop(1.5)
    with pytest.raises(KeyboardInterrupt):
        ttt.match(START, forever, forever, workers=2)
    assert set(psutil.Process().children(recursive=True)) <= before


def test_a_tournament_and_its_outputs(tmp_path):
    names = "=1+1", "<b>Zoë $x$", "deep"
    agents = dict(zip(names, (ttt.Random(), ttt.AlphaBeta(1), ttt.AlphaBeta(5))))
    table = ttt.tournament(START, agents, games=100, opening=2, seed=1)
    assert list(table.scores) == list(names[::-1])
    assert table.matches["deep", "=1+1"].wins == table.matches["=1+1", "deep"].losses
    assert sum(table.scores.values()) == pytest.approx(1.5)
    assert "<b>" not in table._repr_html_() and table.plot()._repr_png_()
    table.to_csv(tmp_path / "t.csv")
    with open(tmp_path / "t.csv", encoding="utf-8-sig") as file:
        assert [row["name"] for row in csv.DictReader(file)] == ["deep", "<b>Zoë $x$", "'=1+1"]


def test_dask_gives_the_same_standings_and_survives_an_endless_loop():
    distributed = pytest.importorskip("distributed")
    agents = {
        "a": ttt.Random(),
        "b": lambda state: random.choice(state.moves()),
        "c": ttt.AlphaBeta(2),
    }
    terms = {"games": 10, "opening": 2, "seed": 1}
    local = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with distributed.LocalCluster(**local) as cluster, distributed.Client(cluster) as client:
        there = ttt.tournament(START, agents, **terms, executor=client.get_executor())
        assert there.scores == ttt.tournament(START, agents, **terms).scores

        def stuck(state):
            while state.player == ttt.O:
                pass
            return state.moves()[0]

        table = ttt.tournament(
            START, {"a": ttt.Random(), "stuck": stuck}, 4, seconds=0.3, executor=client
        )
    assert [(f.game, f.agent) for f in table.matches["stuck", "a"].forfeits] == [
        (0, "stuck"),
        (2, "stuck"),
    ]
