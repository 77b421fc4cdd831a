"""Training: the only part of the library that needs TensorFlow, and only once it starts.

`from ttt.learning import keras` is `import keras`, without TensorFlow's start-up messages.
"""

from types import ModuleType

from ttt.imports import late_import


def __getattr__(name: str) -> ModuleType:
    if name != "keras":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return late_import("ttt.learning.learner").keras
