"""Checking an answer in a process of its own, so that nothing it does can harm the notebook.

The child stops an ordinary endless loop by itself, and can then say where the loop was. The
supervisor watches for the rest: a crash, a loop that will not stop, or too much memory.
"""

import pickle
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial

from ttt.arena.workers import dumps
from ttt.supervisor import Child, Limit, Parent, ProcessDied, Supervisor
from ttt_classroom.checker import sources
from ttt_classroom.checker.attempt import StudentFunction
from ttt_classroom.checker.diagnosis import Diagnosis
from ttt_classroom.checker.exercises import load_checks
from ttt_classroom.checker.time_limits import limits_enforced
from ttt_classroom.checker.verdicts import Request, Verdict, examine, point_to_line

MOST_BYTES = 3e9
SILENCE = Limit(40, processor_seconds=10, compiling=60, per_step=True)  # with no sign of life

NO_HARM = "it could not go on. It ran in a process of its own, so your notebook is unharmed"
FOR_A_STUDENT = {
    ProcessDied.CRASHED: "brought down the Python process in which it was being checked",
    ProcessDied.LATE: "waited for something that never came, and had to be stopped by force",
}


def supervised(
    request: Request, answer: StudentFunction, supervisor: Supervisor | None = None
) -> Verdict:
    try:
        job = dumps(request), dumps(answer), sources.sources_of(answer)
    except Exception:  # pickling raises errors of many kinds
        return _unsupervised(request, answer)
    with (
        nullcontext(supervisor) if supervisor else Supervisor(load_checks) as supervisor,
        supervisor.start(serve, MOST_BYTES) as child,
    ):
        child.send(job)
        verdicts = list(supervisor.share_out([child], [_verdicts]))
    return verdicts[-1] if verdicts else _unsupervised(request, answer)


def _unsupervised(request: Request, answer: StudentFunction) -> Verdict:
    """For an answer that uses something that cannot go to another process, like an open file."""
    with limits_enforced():
        return examine(request, answer)[0]


def _verdicts(child: Child) -> Iterator[Verdict]:
    """Each is better than the last. There is none if the answer could not be loaded."""
    verdict = None
    try:
        while message := child.receive(SILENCE):
            verdict = pickle.loads(message)
            if isinstance(verdict, Exception):  # in the check itself, and not in the answer
                raise verdict
            yield verdict
            if verdict.diagnosis:  # all that still runs is our own changes to the answer
                child.most_bytes = min(MOST_BYTES, child.memory() + 7e8)
    except ProcessDied as death:
        did = FOR_A_STUDENT.get(str(death), str(death))
        yield verdict or Verdict(Diagnosis("", did, seen=NO_HARM))


def serve(parent: Parent) -> None:
    pickled_request, pickled_answer, lines = parent.receive()
    sources.install(lines)
    load_checks()  # some of them say how their cases are drawn
    fresh_copy = partial(pickle.loads, pickled_answer)
    try:
        with limits_enforced(parent.begin_step):
            request, answer = pickle.loads(pickled_request), fresh_copy()
    except Exception:
        parent.send(None)
        return

    try:
        with limits_enforced(parent.begin_step):
            verdict, attempt = examine(request, answer)
        parent.send(dumps(verdict))
        if verdict.diagnosis:
            with limits_enforced(parent.begin_step):
                point_to_line(verdict.diagnosis, attempt, fresh_copy)
            parent.send(dumps(verdict))
    except Exception as error:
        parent.send(dumps(error))
    parent.send(None)
