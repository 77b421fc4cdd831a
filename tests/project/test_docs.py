import re

import ttt
from tests.helpers import ROOT


def test_the_examples_of_adding_a_game_run():
    page = (ROOT / "docs/own-game.md").read_text(encoding="utf-8")
    names = {"__name__": __name__}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    assert {"Nim", "Dare"} <= set(names)
    assert len(ttt.views.picture(names["Chess"]()).image.getcolors(99_999)) > 50
    assert len(ttt.play(names["Chess"]()).view["choices"]["buttons"]) == 20
