"""Training: the only part of the library that needs TensorFlow, and only once it starts.

`from ttt.learning import keras` is `import keras`, without TensorFlow's start-up messages.
"""

import os
from functools import cache
from typing import Any

from ttt.interrupts import uninterrupted


@cache
@uninterrupted()
def _tensorflow() -> Any:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    stderr = os.dup(2)  # its C++ writes there directly, whatever the log level
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        import keras  # noqa: F401
        import tensorflow

        tensorflow.zeros(1)  # the first operation looks for a GPU, and talks about that too
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)
    return tensorflow


def __getattr__(name: str) -> Any:
    if name != "keras":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    _tensorflow()
    import keras

    return keras
