import pytest

import ttt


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
