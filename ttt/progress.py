"""The progress bar of long runs."""

import warnings
from typing import TYPE_CHECKING, NoReturn

from ttt.interrupts import uninterrupted

if TYPE_CHECKING:
    from tqdm import tqdm


def progress(total: int, unit: str, initial: int = 0) -> "tqdm[NoReturn]":
    """A bar that appears after a second, and goes away when the work is done.

    In a notebook it is a widget, and without a terminal it stays silent: nothing reaches stderr,
    which would cost a student the marks for a graded cell.
    """
    with uninterrupted():  # making the first bar imports more
        with warnings.catch_warnings(action="ignore"):
            from tqdm.auto import tqdm

        return tqdm(total=total, initial=initial, unit=unit, delay=1, leave=False, disable=None)
