"""What lessons show things with. Each name is imported when it is first used."""

from importlib import import_module
from typing import Any

_HOMES = {
    "picture": "pictures",
    "gallery": "pictures",
    "table": "tables",
    "plot": "plots",
    "error_bars": "plots",
    "search_steps": "trees",
    "visit_tree": "trees",
    "steps": "notebook",
    "source": "notebook",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
