"""Importing late what is slow to import, and doing without what may be missing."""

import importlib
import signal
import threading
from functools import cache
from types import ModuleType

from ttt import clock


@cache
def late_import(name: str) -> ModuleType:
    """Import a module now, off the clock that times moves.

    The stop button waits until it is done, since a package that is stopped half way stays broken.
    """
    usual, presses = signal.getsignal(signal.SIGINT), []
    can_wait = callable(usual) and threading.current_thread() is threading.main_thread()
    if can_wait:
        signal.signal(signal.SIGINT, lambda *_: presses.append(True))
    try:
        with clock.paused():
            return importlib.import_module(name)
    finally:
        if can_wait:
            signal.signal(signal.SIGINT, usual)
        if presses:
            signal.raise_signal(signal.SIGINT)


@cache
def optional_import(name: str) -> ModuleType | None:
    """Import a package that some machines lack, such as Numba or psutil, or else give None."""
    try:
        return late_import(name)
    except ImportError:
        return None
