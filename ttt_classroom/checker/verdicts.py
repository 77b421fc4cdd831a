"""Running one check on one answer, in this process, and putting the result into words."""

import inspect
from dataclasses import dataclass, field

from ttt.views.pictures import Picture
from ttt_classroom.checker.attempt import Attempt, StudentFunction
from ttt_classroom.checker.describing import describe_call, drawing_of
from ttt_classroom.checker.diagnosis import COMMON_MISTAKES, Diagnosis, NotWrittenYet, WrongAnswer
from ttt_classroom.checker.exercises import Exercise
from ttt_classroom.checker.repair import FreshCopy, find_lines


@dataclass
class Request:
    exercise: Exercise
    seed: int = 0
    has_screen: bool = False  # if not, nothing needs to be drawn
    shows_search: bool = False


@dataclass
class Verdict:
    diagnosis: Diagnosis | None = None  # None if the answer is right, or is not written yet
    is_written: bool = True
    pictures: list[Picture] = field(default_factory=list)  # of the search, if it was asked for


def examine(request: Request, answer: StudentFunction) -> tuple[Verdict, Attempt]:
    exercise = request.exercise
    attempt = Attempt(answer, exercise, request.seed, exercise.call_seconds)
    try:
        fault = _signature_fault(answer, exercise.parameters) or attempt.find_fault()
    except NotWrittenYet:
        return Verdict(is_written=False), attempt

    verdict = Verdict(_diagnosis(fault, request) if fault else None)
    if request.shows_search and exercise.draw_search and attempt.has_run:
        verdict.pictures = exercise.draw_search(attempt)
    return verdict, attempt


def point_to_line(diagnosis: Diagnosis, attempt: Attempt, fresh_copy: FreshCopy) -> None:
    """Add to a diagnosis the line at fault, if one can be found."""
    exercise = attempt.exercise
    is_planted = diagnosis.cause in [exercise.mistakes[key] for key in exercise.planted]
    if exercise.points_to_lines and attempt.has_run and not is_planted:
        diagnosis.lines = find_lines(attempt, fresh_copy)


def _signature_fault(answer: object, parameters: tuple[str, ...]) -> WrongAnswer | None:
    if not callable(answer):
        return WrongAnswer("", f"is {answer!r:.60}, which cannot be called", mistake="called")
    try:
        signature = inspect.signature(answer)
        signature.bind(*parameters)
    except TypeError:
        expected = f"its signature must be ({', '.join(parameters)})"
        return WrongAnswer("", f"takes {signature}", expected)
    except ValueError:  # a built-in may not tell
        pass
    return None


def _diagnosis(fault: WrongAnswer, request: Request) -> Diagnosis:
    exercise = request.exercise
    causes = COMMON_MISTAKES | dict(exercise.mistakes)
    diagnosis = Diagnosis("", fault.did, fault.expected, fault.seen, hint=exercise.hint)
    diagnosis.cause = causes[fault.mistake] if fault.mistake else ""

    if isinstance(fault.where, str):
        diagnosis.case = diagnosis.caption = fault.where
        if request.has_screen and fault.draw:
            diagnosis.picture = fault.draw()
        if diagnosis.picture:
            diagnosis.caption = fault.where.split("\n")[0]
        return diagnosis

    arguments = dict(zip(exercise.parameters, fault.where))
    diagnosis.case = diagnosis.caption = describe_call(arguments)
    for name, value in arguments.items() if request.has_screen else ():
        diagnosis.picture = fault.draw() if fault.draw else drawing_of(value)
        if diagnosis.picture:
            del arguments[name]
            diagnosis.caption = describe_call(arguments)
            break
    return diagnosis
