"""The board in real front ends, clicked and typed at as a student would."""

import re
import shutil

import nbformat
import pytest

from tests.helpers import ROOT
from tests.playing.browser import CHROMIUM, QUIET, command, jupyter, open_and_run

pytestmark = pytest.mark.skipif(
    not CHROMIUM, reason="no Chromium was found; set CHROMIUM to its path"
)
playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=90_000)

REPLIED = """([board, left]) => /wins|Draw/.test(board.innerText) ||
    (/your turn/.test(board.innerText) && board.querySelectorAll('.ttt-free').length == left - 2)"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    shutil.copy(ROOT / "notebooks/00_play.ipynb", folder)
    lesson = nbformat.read(folder / "00_play.ipynb", as_version=4)
    lesson.cells = [nbformat.v4.new_code_cell("import ttt\nttt.play()")]
    for name in ("lab", "notebooks"):
        nbformat.write(lesson, folder / f"{name}.ipynb")
    with jupyter(folder) as address:
        yield address


@pytest.fixture
def page():
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield browser.new_page(viewport={"width": 1200, "height": 6000})
        browser.close()


def test_a_whole_game_against_each_trained_network(page, address):
    open_and_run(page, address("lab/tree/00_play.ipynb"))
    expect(page.locator(".ttt-board")).to_have_count(5)
    for index in (0, 1):
        board = page.locator(".ttt-board").nth(index)
        free, status = board.locator(".ttt-free"), board.get_by_role("status").first
        while "your turn" in status.inner_text():
            left = free.count()
            free.first.click()
            playwright.expect(free).not_to_have_count(left)
            page.wait_for_function(REPLIED, arg=[board.element_handle(), left])
        expect(status).to_have_text(re.compile("wins|Draw"))
        assert index or "You win" not in status.inner_text()
        expect(board.locator(".ttt-line")).to_have_count(0 if "Draw" in status.inner_text() else 3)


@pytest.mark.parametrize("front_end", ["lab/workspaces/narrow/tree/lab", "notebooks/notebooks"])
def test_keyboard_names_and_a_narrow_dark_window(page, address, front_end):
    page.set_viewport_size({"width": 480, "height": 1100})
    open_and_run(page, address(f"{front_end}.ipynb"))
    command(page, "apputils:change-theme", theme="JupyterLab Dark")
    if front_end.startswith("lab"):
        command(page, "application:toggle-left-area")
    board = page.locator(".ttt-board")
    board.get_by_label("Opponent").select_option(label="Person")
    expect(board.get_by_role("status").first).to_have_text("X to move")

    def square(name):
        return board.get_by_role("button", name=re.compile(rf"^{name}$".replace(" ", r"\s+")))

    square("a1 empty").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(square("b1 X")).to_be_visible()
    board.get_by_placeholder("type a move").fill("C3")
    page.keyboard.press("Enter")
    expect(square("c3 O")).to_be_visible()

    board.get_by_label("Game").select_option(label="Othello")
    square("d3 legal move").click()
    expect(square("d3 (black|white)")).to_be_visible()
    corner = board.locator(".ttt-at-h8").bounding_box()
    assert corner["x"] + corner["width"] <= 480 and abs(corner["width"] - corner["height"]) < 2
