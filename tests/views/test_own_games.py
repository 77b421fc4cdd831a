import numpy as np
import pytest

import ttt
from tests.core.trees import Tree
from tests.helpers import Row
from tests.own_games import ConnectFour, Mancala, Nim, Pig
from ttt.games.records import Game
from ttt.views import style
from ttt.views.heat import heat_map
from ttt.views.trees import labelling_search, whole_tree


def test_only_squares_get_squares_names():
    class Drawn(Nim):
        @property
        def board(self):
            return [[1] * size + [0] * (4 - size) for size in self.heaps]

    class Named(Nim):
        declaration = ttt.Declaration(move_name=lambda state, move: f"{move[1]} from {move[0]}")

    assert (
        str(Game(Nim(), ((0, 1), (2, 4))))
        == str(Game(Drawn(), ((0, 1), (2, 4))))
        == "(0, 1) (2, 4)"
    )
    assert str(Game(Named(), ((0, 1),))) == "1 from 0" and str(Game(Row(), ((0, 1),))) == "b1"
    assert [child.edge for child in whole_tree(Nim((2,))).children] == ["(0, 1)", "(0, 2)"]
    assert "(2, " in ttt.audit(Nim(), ttt.Random())._repr_html_()


def test_a_columns_score_is_drawn_where_its_disc_would_land():
    state = ConnectFour().play(1)
    on_squares, in_words = heat_map(state, {0: -1, 1: 0.5, 4: 1})
    assert {square: each.label for square, each in on_squares.items()} == {
        (3, 0): "-1",
        (2, 1): "0.50",
        (3, 4): "1",
    }
    assert not in_words
    colours = {
        colour for _, colour in ttt.views.picture(state, {0: -1, 4: 1}).image.getcolors(9999)
    }
    assert {tuple(bytes.fromhex(style.HEAT[end][1:])) for end in (0, -1)} <= colours


@pytest.mark.parametrize("state", [Nim(), Pig(), Mancala().play(2).play(2).play(1)], ids=repr)
def test_no_score_is_dropped_where_there_is_no_square(state):
    scores = {move: index for index, move in enumerate(state.moves())}
    assert heat_map(state, scores).in_words == [f"{move}: {n}" for move, n in scores.items()]
    with_scores, without = ttt.views.picture(state, scores), ttt.views.picture(state)
    assert with_scores.image.height > without.image.height
    assert len(np.unique(without.image)) > 2 and state._repr_png_() is None


def labels(node, prune=True):
    root = whole_tree(Tree(node))
    list(labelling_search(root, prune))

    def nested(branch):
        return (branch.label, *map(nested, branch.children)) if branch.children else branch.label

    return nested(root)


def test_the_alphabeta_picture_says_which_way_a_bound_goes():
    # The opponent can hold the second move to a draw, or to something worse that was never seen.
    assert labels(("=", ("=", "O"))) == ("0", "0", ("<= 0", "0", "cut"))
    assert labels(("=", ("=", "O")), prune=False) == ("0", "0", ("-1", "0", "-1"))
    assert labels((("=", ("=", "X")),))[1] == ("0", "0", (">= 0", "0", "cut"))
    assert labels(("=", ("O", "X"))) == ("0", "0", ("-1", "-1", "cut"))  # nothing is below a loss
