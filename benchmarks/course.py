"""What a student or an instructor waits for."""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import psutil

import ttt
from benchmarks.speed import seconds, verdict
from ttt.playing import opponents

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"


def in_fresh_process(setup, work, **env):
    code = f"from time import perf_counter as now\n{setup}\nt = now()\n{work}\nprint(now() - t)"
    return float(subprocess.check_output([sys.executable, "-c", code], env=os.environ | env))


def waiting():
    yield "wait", "seconds", "target"
    taken = in_fresh_process("", "import ttt; ttt.play()._still()._repr_png_()")
    yield "from `import ttt` to the first board", f"{taken:.2f}", f"1.5, {verdict(taken < 1.5)}"

    for start in ("TicTacToe()", "TicTacToe(9, 5)", "Isolation()", "Othello()"):
        state, waits = eval(start, vars(ttt)), {}
        for name in {"monte-carlo", "alphabeta-limited", "mcts", "selfplay"} & {
            *opponents.offered(state)
        }:
            setup = f"from ttt import *\nfrom ttt.playing.opponents import *\nstate = {start}"
            with tempfile.TemporaryDirectory() as cache:
                work = f"opponent_for({name!r}, state)(state)"
                waits[name] = in_fresh_process(setup, work, NUMBA_CACHE_DIR=cache)
        name = max(waits, key=waits.get)
        label = f"slowest first reply with nothing compiled, `{start}`: {name}"
        yield label, f"{waits[name]:.1f}", f"5, {verdict(waits[name] < 5)}"

    boards = [
        ttt.TicTacToe(n, k, r)
        for n in range(3, 8)
        for k in {3, min(n, 4), n}
        for r in (False, True)
    ]
    waits = {}
    for start in [*boards, ttt.Isolation(4), ttt.Isolation(), ttt.Othello(4), ttt.Othello()]:
        states = ttt.simulate(start, 1, seed=0)[0].states[:-1]
        for name in {opponents.feasible(name, start)[0] for name in opponents.offered(start)[1:]}:
            agent = opponents.opponent_for(name, start)
            agent(states[-1])
            waits[name] = max(waits.get(name, 0), seconds(lambda a=agent, s=states: a(s[1])))
    name = max(waits, key=waits.get)
    label = f"slowest warm reply on any board up to 7×7, or Othello: {name}"
    yield label, f"{waits[name]:.2f}", f"1, {verdict(waits[name] < 1)}"


def lessons():
    yield "lesson", "seconds", "peak memory"
    times = {}
    for path in sorted(NOTEBOOKS.glob("*.ipynb")):
        code = "import sys, nbformat, nbclient; nbclient.execute(nbformat.read(sys.argv[1], 4))"
        began, peak = time.perf_counter(), 0
        process = psutil.Popen([sys.executable, "-c", code, path], stderr=subprocess.DEVNULL)
        while process.poll() is None:
            try:
                peak = max(peak, sum(p.memory_info().rss for p in process.children(recursive=True)))
            except psutil.Error:
                pass
            time.sleep(0.2)
        assert process.returncode == 0, f"{path.name} failed"
        times[int(path.name[:2])] = taken = time.perf_counter() - began
        yield path.stem, f"{taken:.0f}", f"{peak / 1e9:.2f} GB"
    groups = {
        "00 to 05, and 08": ([*range(6), 8], 180),
        "09 and 10": ([9, 10], 120),
        "all": (times, 300),
    }
    for name, (numbers, limit) in groups.items():
        total = sum(times[number] for number in numbers)
        yield name, f"{total:.0f} (target {limit}, {verdict(total < limit)})", ""


def lesson_code(name, until):
    """A lesson's code cells, up to the first that holds `until`."""
    cells = [c.source for c in nbformat.read(NOTEBOOKS / name, 4).cells if c.cell_type == "code"]
    return cells[: 1 + next(index for index, cell in enumerate(cells) if until in cell)]


def training():
    yield "lesson 08's network, on the same games", "seconds", "validation loss"
    names = {}
    exec("\n".join(lesson_code("08_network.ipynb", "def one_hot")), names)
    labels = names["train_labels"]
    recipes = {
        "the published recipe: digits, RMSprop, 100 epochs of batches of 100": (
            "digits",
            100,
            100,
            "rmsprop",
        ),
        "the lesson's first: digits, Adam": ("digits", len(names["history"]["loss"])),
        "the lesson's second: one-hot, Adam": ("one_hot", len(names["better"]["loss"])),
    }
    for name, (encoding, *settings) in recipes.items():
        x, held = (names[encoding](names[f"{part}_states"]) for part in ("train", "valid"))
        model, began = names["new_model"](x.shape[1]), time.perf_counter()
        history = names["fit"](model, x, labels, (held, names["valid_labels"]), *settings)
        yield name, f"{time.perf_counter() - began:.0f}", f"{history['val_loss'][-1]:.4f}"


def self_play_seeds():
    yield "lesson 10's own loop", "reached no blunders", "rounds", "seconds"
    cells, runs = lesson_code("10_self_play.ipynb", "def audited"), []
    for seed in range(101, 111):
        names = {}
        exec("\n".join(cells[:2]).replace("set_random_seed(1)", f"set_random_seed({seed})"), names)
        taken = seconds(lambda names=names: exec("\n".join(cells[2:]), names))
        runs.append((names["blunders"][-1] == 0 and taken < 30, len(names["blunders"]) - 1, taken))
    done, rounds, times = zip(*runs)
    reached = f"{sum(done)} within 30 s (target 9, {verdict(sum(done) >= 9)})"
    yield (
        "on 10 seeds",
        reached,
        f"{min(rounds)} to {max(rounds)}",
        f"{min(times):.0f} to {max(times):.0f}",
    )


def class_tournament():
    def student(weight, depth):
        def heuristic(state, player):
            return len(state.moves_for(player)) - weight * len(state.moves_for(3 - player))

        return ttt.AlphaBeta(depth, heuristic)

    yield "30 agents with Python heuristics, depth 1 or 2, 20 games a pair", "seconds", "target"
    agents = {f"{n}": student(random.Random(n).uniform(0, 3), 1 + n % 2) for n in range(30)}
    one, two = (
        seconds(lambda n=n: ttt.tournament(ttt.Isolation(), agents, 20, 2, 0, seconds=1, workers=n))
        for n in (1, 2)
    )
    yield "one worker", f"{one:.0f}", ""
    yield "two workers", f"{two:.0f}", f"300, {verdict(two < 300)}"
    yield "speed-up", f"{one / two:.2f}×", f"1.6×, {verdict(one / two >= 1.6)}"
