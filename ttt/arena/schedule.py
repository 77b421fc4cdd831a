"""Where matches are played: in this process, in workers, or through an executor such as Dask's."""

import pickle
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent import futures
from contextlib import closing
from typing import Protocol

from ttt.arena import seeds
from ttt.arena.pickling import dumps
from ttt.arena.referee import Fixture, Outcome
from ttt.arena.worker import Worker
from ttt.core.state import Agent
from ttt.progress import progress
from ttt.supervisor import Supervisor

PlayedGame = tuple[int, int, Outcome]  # which fixture, which of its games, and how that ended
Played = Generator[PlayedGame, None, None]


class DaskClient(Protocol):
    def get_executor(self) -> futures.Executor: ...


Executor = futures.Executor | DaskClient


def play_all(
    fixtures: Sequence[Fixture],
    agents: Mapping[str, Agent],
    workers: int,
    executor: Executor | None = None,
) -> Generator[tuple[Fixture, list[Outcome]], None, None]:
    """Yield each fixture with its outcomes as soon as its last game ends. Close it when done."""
    if executor is not None:
        games = _by_executor(fixtures, _pickled(agents), executor)
    elif workers > 1 or any(fixture.seconds is not None for fixture in fixtures):
        games = _in_workers(fixtures, _pickled(agents), workers)
    else:
        games = _here(fixtures, agents)
    unfinished: dict[int, dict[int, Outcome]] = {}
    with closing(games), progress(sum(fixture.games for fixture in fixtures), "games") as bar:
        for index, number, outcome in games:
            bar.update()
            unfinished.setdefault(index, {})[number] = outcome
            if len(unfinished[index]) == fixtures[index].games:
                outcomes = unfinished.pop(index)
                yield fixtures[index], [outcomes[number] for number in sorted(outcomes)]


def _pickled(agents: Mapping[str, Agent]) -> dict[str, bytes]:
    pickled = {}
    for name, agent in agents.items():
        try:
            pickled[name] = dumps(agent)
        except (TypeError, pickle.PicklingError) as error:
            raise TypeError(f"{name} cannot be sent to a worker process: {error}") from None
    return pickled


def _here(fixtures: Sequence[Fixture], agents: Mapping[str, Agent]) -> Played:
    with seeds.borrowed():
        for index, fixture in enumerate(fixtures):
            a, b = fixture.names
            for number in range(fixture.games):
                yield index, number, fixture.play((agents[a], agents[b]), number)


def _batches(fixtures: Sequence[Fixture], size: int) -> Iterator[tuple[int, range]]:
    for index, fixture in enumerate(fixtures):
        for first in range(0, fixture.games, size):
            yield index, range(first, min(first + size, fixture.games))


def _in_workers(fixtures: Sequence[Fixture], agents: dict[str, bytes], count: int) -> Played:
    total = sum(fixture.games for fixture in fixtures)
    batches = iter(list(_batches(fixtures, max(1, min(50, total // (16 * count))))))

    def keep_busy(worker: Worker) -> Iterator[PlayedGame]:
        for index, numbers in batches:
            for number, outcome in zip(numbers, worker.play(fixtures[index], numbers)):
                yield index, number, outcome

    with Supervisor() as supervisor:
        workers = [Worker(supervisor, agents) for _ in range(min(count, total))]
        yield from supervisor.merged(map(keep_busy, workers))


def _by_executor(
    fixtures: Sequence[Fixture], agents: dict[str, bytes], executor: Executor
) -> Played:
    if hasattr(executor, "get_executor"):  # a Dask client
        executor = executor.get_executor()
    if not hasattr(executor, "submit"):
        raise TypeError(
            f"executor must be one such as Dask's client.get_executor(), not {executor!r}"
        )
    running = {}
    try:
        for index, numbers in _batches(fixtures, 100):
            fixture = fixtures[index]
            pair = {name: agents[name] for name in fixture.names}
            future = executor.submit(_remotely, dumps(fixture), numbers, pair)
            running[future] = index, numbers
        for future in futures.as_completed(running):
            index, numbers = running.pop(future)
            for number, outcome in zip(numbers, pickle.loads(future.result())):
                yield index, number, outcome
    finally:
        for future in running:
            future.cancel()


def _remotely(fixture: bytes, numbers: range, agents: dict[str, bytes]) -> bytes:
    """The executor's task. Agents run in a process of their own, so none can take it down."""
    with Supervisor() as supervisor:
        return dumps(list(Worker(supervisor, agents).play(pickle.loads(fixture), numbers)))
