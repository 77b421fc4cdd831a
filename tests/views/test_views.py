import pytest

import ttt
from tests.helpers import Row
from ttt.views import search_steps, steps, visit_tree
from ttt.views.heat import heat


def test_only_a_share_with_its_interval_is_written_as_one():
    shown = repr(ttt.views.table({"row": {"a": (0.5, 0, 1), "b": (1.5, 20.0, 300.0)}}))
    assert "50.0% (0.0 to 100.0)" in shown and "(1.5, 20.0, 300.0)" in shown


def test_source_lists_the_real_functions():
    assert ttt.views.source("alphabeta", "mcts").data.startswith("def alphabeta(")
    listing = ttt.views.source("aggressive").data
    assert listing == ttt.views.source(ttt.heuristics.aggressive).data
    assert listing.startswith("def aggressive(") and "len(own) - len(theirs) ** 2" in listing
    with pytest.raises(ValueError, match="minimax, alphabeta"):
        ttt.views.source("solve")


def test_trees_and_sliders():
    state = ttt.TicTacToe.from_text("..X XOO O.X")
    assert len(search_steps(state)) < len(search_steps(state, prune=False))
    assert visit_tree(ttt.MCTS(50).tree(Row()))._repr_png_()
    slider = steps(ttt.simulate(ttt.Othello(), 1)[0])
    last = slider._image.value
    slider.slider.value = 0
    assert slider._image.value != last


def test_a_title_may_hold_any_european_letter():
    def drawn(title):
        return ttt.views.picture(ttt.TicTacToe(), title=title).image.tobytes()

    # A font that lacked these would draw the same box for each.
    assert len({drawn(letter) for letter in "×é−αЖł"}) == 6


def test_scores_that_hardly_differ_get_the_same_shade():
    def shades(*scores):
        return [each.shade for each in heat(dict(enumerate(scores))).values()]

    assert shades(0.01, -0.01) == shades(1000, 1001) == shades(0.5, 0.5) == [3, 3]
    assert shades(-1, 0, 1) == shades(-40, 0, 40) == [0, 3, 6]
    assert shades(*[0.004] * 225, 0.1)[-2:] == [3, 6]  # shares of visits, on a large board
