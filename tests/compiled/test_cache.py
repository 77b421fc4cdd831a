"""The disk cache must never change an answer or stop a run. Each run here is a fresh process."""

import os
import shutil
import subprocess
import sys

import pytest

PLAY = """
import sys, ttt
from ttt.compiled import sampling
games = ttt.simulate(getattr(ttt, sys.argv[1])(), 20, seed=1)
assert [game.winner for game in games] == games.winners.tolist()  # which replays them in Python
print(games[0], len(sampling.record_games.stats.cache_misses))
"""


def start(cache, game, before=""):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    command = [sys.executable, "-c", before + PLAY, game]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)


def finish(process):
    """The first game's moves, and whether the kernel had to be compiled."""
    moves, misses = process.communicate()[0].rsplit(maxsplit=1)
    assert process.returncode == 0
    return moves, misses != "0"


@pytest.fixture(scope="module")
def warm(tmp_path_factory):
    """A cache into which two processes have compiled different games at once, and their moves."""
    cache = tmp_path_factory.mktemp("cache")
    running = {game: start(cache, game) for game in ("Othello", "Isolation")}
    return cache, {game: finish(process)[0] for game, process in running.items()}


def test_two_games_compiled_at_once_each_keep_their_own_code(warm):
    cache, moves = warm
    for game in moves:
        assert finish(start(cache, game)) == (moves[game], False)


DAMAGE = {
    "emptied": lambda own, other: b"",
    "one bit changed": lambda own, other: own[:9000] + bytes([own[9000] ^ 1]) + own[9001:],
    "swapped": lambda own, other: other,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_compiled_again_and_mended(warm, damage, tmp_path):
    cache = shutil.copytree(warm[0], tmp_path / "cache")
    files = list(cache.rglob("*.nbc"))
    first, second = (path.read_bytes() for path in files)
    files[0].write_bytes(DAMAGE[damage](first, second))
    files[1].write_bytes(DAMAGE[damage](second, first))
    moves = warm[1]["Isolation"]
    assert [finish(start(cache, "Isolation")) for _ in range(2)] == [(moves, True), (moves, False)]


@pytest.mark.skipif(sys.platform == "win32", reason="it limits the size of files, as POSIX can")
def test_a_full_disk_costs_only_time(warm, tmp_path):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
    assert finish(start(tmp_path, "Isolation", full)) == (warm[1]["Isolation"], True)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]
