import numpy as np
import pytest

from ttt.arena.results import elo_ratings, round_robin_interval
from ttt.core.intervals import paired


@pytest.mark.parametrize(("opponents", "games"), [(5, 20), (29, 20), (29, 4), (3, 200)])
@pytest.mark.parametrize(("lead", "spread"), [(0, 0), (0, 500), (250, 400)])
def test_intervals_cover_the_true_score_and_are_no_wider_than_they_must_be(
    opponents, games, lead, spread
):
    rng = np.random.default_rng(0)
    gaps = lead + np.linspace(-spread, spread, opponents)
    # Half of the openings decide both of their games, one for each agent, whoever is stronger.
    chances = 1 / (1 + 10 ** (-gaps / 400))
    truth = np.mean(0.25 + chances / 2)
    shape = 2000, opponents, games // 2
    wins = rng.random((*shape, 2)) < chances[:, None, None]
    tournaments = np.where(rng.random((*shape, 1)) < 0.5, [1.0, 0.0], wins)
    tournaments = tournaments.reshape(-1, opponents, games)

    lows, highs = np.transpose([round_robin_interval(list(each)) for each in tournaments])
    assert 0.935 < np.mean((lows <= truth) & (truth <= highs)) < 0.995
    needed = 2 * 1.96 * tournaments.mean(axis=(1, 2)).std()
    # The imagined results add a little, which shows when there are only 50 or so real ones.
    assert np.mean(highs - lows) < needed * (1.08 if opponents * games > 500 else 1.3)


def test_with_one_opponent_it_is_the_interval_of_the_match():
    points = np.array([1, 0, 1, 1, 0.5, 1])
    assert round_robin_interval([points]) == paired(points)


def test_ratings_give_back_those_that_made_the_scores():
    true = np.array([1250, 1400, 1550, 1800])
    expected = 1 / (1 + 10 ** ((true[None, :] - true[:, None]) / 400))
    scores = (expected.sum(axis=1) - 0.5) / 3
    assert list(elo_ratings(dict(zip("abcd", scores)), 10**6).values()) == pytest.approx(
        true, abs=1
    )


def test_an_agent_that_wins_every_game_has_a_rating():
    assert elo_ratings({"a": 1, "b": 0}, 20)["a"] == pytest.approx(1500 + 200 * np.log10(41), abs=1)
