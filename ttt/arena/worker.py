"""Playing games in a supervised process, which is replaced whenever an agent hangs or kills it."""

import pickle
import signal
import traceback
from collections.abc import Iterator, Mapping

from ttt import clock
from ttt.arena.pickling import dumps
from ttt.arena.referee import Fixture, Outcome, forfeit
from ttt.core.state import Agent
from ttt.supervisor import Child, Limit, Parent, ProcessDied, Supervisor

PATIENCE = 60.0  # seconds for a move where the match sets no limit, and for loading or compiling
NOBODY = 2  # a step's label is the seat of the agent whose turn it is, or this


class Worker:
    """It plays until its supervisor is closed."""

    def __init__(self, supervisor: Supervisor, agents: Mapping[str, bytes]) -> None:
        self._supervisor, self._agents = supervisor, agents
        self._child: Child | None = None
        self._sent: set[str] = set()

    def play(self, fixture: Fixture, numbers: range) -> Iterator[Outcome]:
        seconds = PATIENCE if fixture.seconds is None else fixture.allowance + 0.02
        limit = Limit(seconds, compiling=PATIENCE, per_step=True)
        while numbers:
            if self._child is None:
                self._child, self._sent = self._supervisor.start(serve), set()
            child = self._child
            unsent = {name: self._agents[name] for name in {*fixture.names} - self._sent}
            self._sent |= set(unsent)
            child.send(dumps((fixture, numbers, unsent)))
            while numbers and self._child:
                try:
                    outcome = pickle.loads(child.receive(limit))
                except ProcessDied as death:
                    self._child, outcome = None, _forfeit(child, str(death), fixture)
                if isinstance(outcome, str):
                    raise RuntimeError(f"the game itself failed in a worker:\n{outcome}")
                yield outcome
                numbers = numbers[1:]


def _forfeit(child: Child, reason: str, fixture: Fixture) -> Outcome:
    if reason == ProcessDied.LATE:
        reason = f"gave no answer in {child.waited:.2f} s"
        reason += f", with a limit of {fixture.seconds:g} s" if fixture.seconds else ""
    if child.label == NOBODY:
        raise RuntimeError(f"a worker {reason} before any agent had its turn")
    return forfeit(child.label, (), reason)


def serve(parent: Parent) -> None:
    """The worker's side: play what is asked for, and send each outcome as soon as it is known."""
    pickled: dict[str, bytes] = {}
    agents: dict[str, Agent] = {}

    def between_games() -> None:
        if clock.is_running():
            clock.pause()
        parent.begin_step(NOBODY)

    def watch(seat: int) -> None:
        if hasattr(signal, "alarm"):  # one that an agent left set would ring on its opponent's turn
            signal.alarm(0)
        parent.begin_step(seat)
        if not clock.is_running():
            clock.resume()

    def play(fixture: Fixture, number: int) -> Outcome:
        for seat, name in enumerate(fixture.names):
            if name not in agents:
                parent.begin_step(seat)
                try:
                    agents[name] = pickle.loads(pickled[name])
                except BaseException as error:
                    return forfeit(seat, (), f"did not load: {type(error).__name__}: {error}")
        return fixture.play((agents[fixture.names[0]], agents[fixture.names[1]]), number, watch)

    def reply(answer: Outcome | str) -> None:
        between_games()
        parent.send(dumps(answer))

    between_games()
    while message := parent.receive():
        try:
            fixture, numbers, unsent = pickle.loads(message)
            pickled |= unsent
            for number in numbers:
                reply(play(fixture, number))
        except Exception:
            reply(traceback.format_exc())
