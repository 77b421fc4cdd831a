"""Playing a class's matches on a Dask cluster, whose machines need not see the submissions."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice

from ttt.arena.pickling import dumps
from ttt.arena.referee import Fixture
from ttt.interrupts import uninterrupted
from ttt_classroom.tournament.players import Contestant
from ttt_classroom.tournament.pool import Finished, open_pool

Block = Sequence[Fixture]  # matches among a few entries, so that each is loaded only once for them


def play_on_cluster(
    address: str, blocks: Sequence[Block], contestant: Callable[[str], Contestant], confines: bool
) -> Iterator[Finished]:
    try:
        with uninterrupted():
            from distributed import Client
    except ImportError:
        raise ValueError('--scheduler needs Dask: pip install "dask[distributed]"') from None

    with Client(address, timeout=10) as client:
        executor, waiting = client.get_executor(pure=False), iter(blocks)
        running: dict[Future[bytes], Block] = {}
        while True:
            # Each task carries its entries' files, so only a few are sent ahead.
            room = 2 * max(1, sum(client.nthreads().values())) - len(running)
            for block in islice(waiting, max(0, room)):
                contestants = {name: contestant(name) for each in block for name in each.names}
                running[executor.submit(_play_block, dumps((block, contestants, confines)))] = block
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                for fixture, rest in zip(running.pop(future), pickle.loads(future.result())):
                    yield Finished(fixture, *rest)


def _play_block(task: bytes) -> bytes:
    block, contestants, confines = pickle.loads(task)
    with open_pool(contestants.__getitem__, block[0].start, 1, confines) as pool:
        played = {each.fixture.names: (each.outcomes, each.used) for each in pool.play(block)}
    return dumps([played[fixture.names] for fixture in block])
