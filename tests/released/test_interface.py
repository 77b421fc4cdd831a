"""Every call, keyword and member in docs/interface.md at 9345cae, used as that page has it."""

import inspect
import pickle
import random
import struct
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pytest

import ttt
import ttt.heuristics
import ttt.learning
import ttt.views

START = ttt.TicTacToe()
WON_IN_ONE = ttt.TicTacToe.from_text("XX. OO. ...")

# Each parameter keeps its name, its default, and its place if it could be passed by position.
SIGNATURES = {
    "TicTacToe": lambda size=3, k=None, reverse=False, first=1: 0,
    "Isolation": lambda size=7: 0,
    "Othello": lambda size=8: 0,
    "TicTacToe.from_text": lambda text, player=None, k=None, reverse=False: 0,
    "Isolation.from_text": lambda text, player=None: 0,
    "Othello.from_text": lambda text, player=None: 0,
    "MonteCarlo": lambda trials=1000, match=1.0, other=1.0: 0,
    "Minimax": lambda depth=None, heuristic=None: 0,
    "AlphaBeta": lambda depth=None, heuristic=None, seconds=None, nodes=None, *, endgame=0: 0,
    "MCTS": lambda simulations=1000, heuristic=None, *, exploration=1.4, seconds=None: 0,
    "load_network": lambda name_or_path, explore=0.0: 0,
    "solve": lambda state, *, seconds=None: 0,
    "simulate": lambda state, games, x=ttt.Random(), o=ttt.Random(), seed=None, threads=1: 0,
    "match": lambda state, a, b, games=200, opening=0, seed=None, seconds=None, workers=1: 0,
    "tournament": (
        lambda state, agents, games=200, opening=0, seed=None, seconds=None, workers=1,
        executor=None: 0
    ),
    "audit": lambda state, agent: 0,
    "read_games": lambda path, *, size=8: 0,
    "interval": lambda results: 0,
    "train": lambda games, *, hidden=(200, 125, 75, 25), epochs=None, seed=None: 0,
    "self_play": (
        lambda state, *, rounds=40, games=None, hidden=(128, 32), explore=0.1, seed=None,
        opponents=None, checkpoint=None, network=None: 0
    ),
    "Network.from_keras": lambda model, *, game=None, encoding=None, rule=None, explore=0.0: 0,
    "play": lambda state=None, x=None, o=None: 0,
    "check": lambda name, function, *, seed=0, pending=False, draw=False: 0,
    "heuristics.features": lambda state, player: 0,
    "views.picture": lambda state, scores=None, title="": 0,
    "views.gallery": lambda items: 0,
    "views.steps": lambda frames: 0,
    "views.table": lambda rows, *, corner="": 0,
    "views.plot": lambda title, series, x, y, *, reference=None, log="", percent=False: 0,
    "views.error_bars": lambda scores, title=None, *, x="score", even=True: 0,
    "views.search_steps": lambda state, prune=True: 0,
    "views.visit_tree": lambda root: 0,
}  # fmt: skip


@pytest.mark.parametrize("name", SIGNATURES)
def test_parameters_keep_their_names_places_and_defaults(name):
    assert_compatible(name, SIGNATURES[name])


def assert_compatible(name, signature):
    today = inspect.signature(eval(f"ttt.{name}")).parameters
    released = inspect.signature(signature).parameters
    for place, then in enumerate(released.values()):
        now = today[then.name]
        assert then.default is then.empty or now.default == then.default
        if then.kind is then.POSITIONAL_OR_KEYWORD:
            assert (now.kind, list(today).index(now.name)) == (then.kind, place)
    assert all(new.default is not new.empty for new in today.values() if new.name not in released)


def is_png(thing):
    data, _ = thing._repr_png_()
    return data.startswith(b"\x89PNG")


def test_states():
    assert (ttt.X, ttt.O, ttt.DRAW) == (1, 2, 0)
    state = START.play(move="c2")
    assert state == START.play((1, 2)) == pickle.loads(pickle.dumps(state))
    assert len({state, ttt.TicTacToe.from_text("... ..x ---")}) == 1
    assert ttt.TicTacToe.from_text(str(state)) == state and is_png(state)
    assert (state.player, state.last_move, state.size, state.k) == (ttt.O, (1, 2), 3, 3)
    assert state.board.tolist() == [[0, 0, 0], [0, 0, 1], [0, 0, 0]]
    assert state.moves()[:2] == state.moves_for(player=ttt.X)[:2] == [(0, 0), (0, 1)]
    assert (state.over, state.winner, state.reverse, state.line) == (False, None, False, [])
    with pytest.raises(ValueError):
        state.play("c2")
    end = WON_IN_ONE.play("c1")
    assert (end.over, end.winner, end.utility(player=ttt.O), end.moves()) == (True, ttt.X, -1, [])
    assert end.line == [(0, 0), (0, 1), (0, 2)]

    knights = ttt.Isolation.from_text("#.. ..X ...", player=ttt.O)
    assert (knights.location(player=ttt.X), knights.location(ttt.O)) == ((1, 2), None)
    assert knights.board[0, 0] == 3
    assert ttt.Othello.SIDES == ttt.Othello().SIDES == {ttt.X: "Black", ttt.O: "White"}
    assert ttt.Othello().play("f5").discs(player=ttt.X) == 4
    stuck = ttt.Othello.from_text("XO" + "-" * 62 + " O; a1:+0;")
    assert stuck.moves() == [ttt.PASS] and stuck.play(ttt.PASS).moves() == [(0, 2)]


@pytest.mark.parametrize(
    "make",
    [
        "MonteCarlo(trials=2000, match=2.0, other=1.0)",
        "Minimax(depth=2, heuristic=heuristics.lines)",
        "AlphaBeta(depth=3, heuristic=lambda state, player: 0, seconds=1, nodes=1000)",
        "Special()",
        "MCTS(simulations=300, heuristic=heuristics.zero, exploration=1.0)",
        "MCTS(simulations=None, seconds=0.05)",
        "Perfect()",
        "load_network('tictactoe-random')",
        "load_network(name_or_path='tictactoe-selfplay', explore=0.0)",
    ],
)
def test_agents_take_a_win(make):
    agent = eval(make, vars(ttt))
    scores = agent.scores(state=WON_IN_ONE)
    assert list(scores) == WON_IN_ONE.moves()
    assert agent(state=WON_IN_ONE) == max(scores, key=scores.get) == (0, 2)


def test_searches():
    assert {ttt.Random()(START) for _ in range(200)} == set(ttt.Random().scores(START))
    assert set(ttt.Greedy().scores(ttt.Othello()).values()) == {4}
    for agent in ttt.Minimax(), ttt.AlphaBeta(), ttt.Special(), ttt.MCTS():
        found = agent.search(state=WON_IN_ONE)
        assert found.move == (0, 2) and found.value >= 1 and found.nodes > 1 and found.depth > 0
    assert str(ttt.AlphaBeta().search(WON_IN_ONE).value) == "win in 1"
    assert repr(ttt.Minimax().scores(WON_IN_ONE)[2, 0]) == "loss in 2"
    assert ttt.AlphaBeta(nodes=1).search(START).depth == 0
    assert ttt.AlphaBeta(1, endgame=12).search(ttt.Othello(4)).value == -10
    assert ttt.solve(WON_IN_ONE) == (1, (0, 2))
    with pytest.raises(TimeoutError):
        ttt.solve(ttt.Othello(), seconds=0.01)

    root = ttt.MCTS(100).tree(state=WON_IN_ONE)
    winning = root.children[0, 2]
    assert root.state == WON_IN_ONE and root.visits >= 100
    assert winning.total == winning.visits > 20 and not winning.children


def test_heuristics():
    knights = ttt.Isolation().play("d4").play("a1")
    discs = ttt.Othello().play("f5").play("f6").play("e6")
    expected = {
        "zero": (START, 0),
        "lines": (WON_IN_ONE.play("a3"), 1),
        "own_moves": (knights, 8),
        "mobility": (knights, 6),
        "aggressive": (knights, 4),
        "defensive": (knights, 62),
        "liberties": (knights, 2),
        "center": (knights, 18),
        "discs": (discs, 300),
        "discs_and_moves": (discs, 3.5),
        "corners": (discs, 1.0),
        "weighted_squares": (discs, 0.01),
    }
    for name, (state, value) in expected.items():
        heuristic = getattr(ttt.heuristics, name)
        assert heuristic(state=state, player=ttt.X) == pytest.approx(value)
        assert heuristic.__name__ == str(heuristic) == name  # the lessons label results so
        assert pickle.loads(pickle.dumps(heuristic)) is heuristic

    features = "discs mobility corners x_squares c_squares edges frontier stable".split()
    assert list(ttt.heuristics.features(discs, ttt.X)) == features
    refitted = ttt.heuristics.weighted(**ttt.heuristics.phased.weights)
    assert refitted(discs, ttt.X) == ttt.heuristics.phased(discs, ttt.X) != 0
    mine = ttt.heuristics.weighted(
        mobility=1, corners=8, discs=[-1, 0, 3], squares=np.ones((8, 8)), name="mine"
    )
    assert str(mine) == "mine" and mine(discs, ttt.X) == pytest.approx(4 - 0.9 * 3 + 3)
    assert ttt.AlphaBeta(2, mine)(ttt.Othello(4)) in ttt.Othello(4).moves()


def test_simulated_and_recorded_games(tmp_path):
    games = ttt.simulate(START, games=6, x=ttt.Perfect(), o=ttt.Perfect(), seed=1, threads=2)
    assert (games.winners.tolist(), games.lengths.tolist()) == ([0] * 6, [9] * 6)
    assert games.start == games[0].start == START and len(games[1:3]) == 2
    game = games[-1]
    assert (len(game.moves), len(game.states), game.winner, game.tags) == (9, 10, ttt.DRAW, {})
    assert START.play(str(game).split()[0]) == game.states[1]

    def first_game():
        random.seed(3)
        return ttt.simulate(START, 1)[0]

    assert first_game() == first_game()
    (tmp_path / "a.pgn").write_text('[Black "Ann"]\n1. F5 D6')
    (tmp_path / "a.txt").write_text("My games\nf5d6")
    header = struct.pack("<4xIxxHB3x", 1, 2000, 8)
    (tmp_path / "a.wtb").write_bytes(header + struct.pack("<HHHBB60s", 1, 2, 3, 4, 5, b"\x38\x40"))
    for name in ("a.txt", "a.wtb", "a.pgn"):
        read = ttt.read_games(tmp_path / name, size=8)
        assert (read.winners.tolist(), str(read[0])) == ([-1], "f5 d6")
    assert read[0].tags == {"Black": "Ann"}


def test_matches_tournaments_and_audits(tmp_path):
    def cheat(state):
        return "z9"

    result = ttt.match(START, ttt.Perfect(), cheat, 4, opening=1, seed=1, seconds=1, workers=2)
    assert (result.wins, result.draws, result.losses, result.score) == (4, 0, 0, 1)
    assert result.interval == ttt.interval([1, 1]) and result.points.tolist() == [1] * 4
    assert (result.start, result.names, len(result.games)) == (START, ("Perfect()", "cheat"), 4)
    forfeit = result.forfeits[1]
    assert (forfeit.game, forfeit.agent) == (1, "cheat") and "illegal" in forfeit.reason

    agents = {"a": ttt.Random(), "b": ttt.Perfect()}
    with ThreadPoolExecutor(1) as executor:
        table = ttt.tournament(START, agents, games=20, seed=1, executor=executor)
    assert list(table.scores) == ["b", "a"] and is_png(table.plot())
    assert table.intervals["a"] == table.matches["a", "b"].interval
    table.to_csv(path=tmp_path / "table.csv")
    assert "rank,name,score" in (tmp_path / "table.csv").read_text(encoding="utf-8")

    report = ttt.audit(START, ttt.Random())
    assert (report.positions, len(report.blunders)) == (4520, 3191)
    assert (2, 0) in report.mistakes[WON_IN_ONE] and report.game.winner == 3 - report.side


def test_networks(tmp_path):
    trained = ttt.train(ttt.simulate(START, 50), hidden=(8,), epochs=1, seed=1)
    assert (trained.game, trained.encoding, trained.rule) == (START, "one-hot", "win-or-draw")
    draw, first, second = trained.predict(states=[WON_IN_ONE])[0]
    assert trained.value(WON_IN_ONE, ttt.X) == pytest.approx(first - second, abs=1e-6)
    trained.save(path=tmp_path / "trained.npz")
    assert ttt.load_network(tmp_path / "trained.npz").scores(START) == trained.scores(START)

    plan = {"rounds": 2, "games": 20, "hidden": (8,), "explore": 0.2, "seed": 1}
    plan |= {"opponents": {"rival": ttt.Random()}, "checkpoint": tmp_path / "run"}
    taught = ttt.self_play(START, **plan)
    assert [point["games"] for point in taught.history] == [20, 40] and is_png(taught.history)
    score, low, high = taught.history[-1]["scores"]["rival"]
    assert low < score < high and ttt.self_play(START, **plan).history == taught.history
    assert ttt.self_play(START, rounds=1, games=20, network=taught).encoding == "planes"

    keras = ttt.learning.keras
    model = keras.Sequential([keras.Input((9,)), keras.layers.Dense(3, "softmax")])
    copy = ttt.Network.from_keras(model, game=START, encoding="digits", rule="expected", explore=0)
    outputs = model(WON_IN_ONE.board.reshape(1, 9)).numpy()
    assert copy.predict([WON_IN_ONE]) == pytest.approx(outputs, abs=1e-6)


def test_playing_and_checking(capsys):
    assert ttt.play().state == START
    board = ttt.play(state=START, x=None, o=lambda state: state.moves()[0])
    board.move(move="b2")
    board.move((1, 1))
    assert board.state == START.play("b2").play("a1") and "b2 is taken" in board.message

    def unwritten(state):
        raise NotImplementedError

    ttt.check("minimax", unwritten, seed=1, pending=True)
    assert "Still to do" in capsys.readouterr().out
    with pytest.raises(AssertionError):
        ttt.check("alphabeta", lambda state, depth, heuristic: state.moves()[0], draw=True)


def test_views():
    views, result = ttt.views, ttt.match(START, ttt.Random(), ttt.Random(), 20, seed=1)
    board = views.picture(START, scores={(0, 0): 1, (1, 1): 2}, title="two squares")
    series = {"line": {1: result, 10: (0.5, 0.4, 0.6), 100: 0.5}}
    pictures = [
        board,
        views.gallery([START, board]),
        views.plot("title", series, "x", "y", reference={"even": 0.5}, log="x", percent=True),
        views.error_bars({"a": result, "b": (0.5, 0.4, 0.6)}, "title", x="wins", even=False),
        views.visit_tree(ttt.MCTS(20).tree(START)),
        *views.search_steps(WON_IN_ONE.play("a3").play("b3"), prune=False),
    ]
    assert all(map(is_png, pictures))
    assert views.steps(result.games[0]).model_id != views.steps([START, board]).model_id
    shown = views.table({"row": {"column": (0.5, 0.4, 0.6)}}, corner="corner")._repr_html_()
    assert "corner" in shown and "50.0% (40.0 to 60.0)" in shown
    for name in ("minimax", "alphabeta", "deepening", "mcts"):
        assert "def " in views.source(name).data


@dataclass(frozen=True)
class Strip(ttt.State):
    """A game of one's own, whose fields have names that a later `State` might want for itself."""

    chances: int
    declaration: str
    cells: tuple
    player: int

    @property
    def board(self):
        return np.array([self.cells])

    @property
    def winner(self):
        pairs = [a for a, b in zip(self.cells, self.cells[1:]) if a == b != 0]
        return pairs[0] if pairs else None if 0 in self.cells else ttt.DRAW

    def moves(self):
        return [] if self.over else [(0, col) for col, cell in enumerate(self.cells) if not cell]

    def play(self, move):
        cells = list(self.cells)
        cells[move[1]] = self.player
        return Strip(self.chances, self.declaration, tuple(cells), 3 - self.player)


def test_a_game_of_ones_own():
    start = Strip(2, "two in a row wins", (0, 0, 0), ttt.X)
    assert ttt.solve(start) == (1, (0, 1)) and is_png(start)
    for agent in ttt.Minimax(), ttt.AlphaBeta(), ttt.MCTS(300), ttt.Perfect():
        assert agent(start) == (0, 1)
    assert not ttt.audit(start, ttt.Perfect()).blunders
    assert str(ttt.simulate(start, 1, x=ttt.Perfect())[0]).startswith("b1 ")
    board = ttt.play(start)
    board.move((0, 2))
    assert board.state.cells == (0, 0, ttt.X)
