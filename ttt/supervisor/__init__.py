"""The one way to run code that may hang, crash or misbehave.

    with Supervisor() as supervisor, supervisor.start(serve) as child:
        reply = child.ask(request, Limit(seconds=5))  # or else it raises ProcessDied

`serve(parent)` runs in the child, and answers each `parent.receive()` with `parent.send(reply)`.
The rule is that a wait for a child always ends, and that nothing of the child outlives the block.
"""

from ttt.supervisor.child_side import Interrupted, Parent
from ttt.supervisor.confinement import require_confinement
from ttt.supervisor.parent_side import Child, Limit, ProcessDied, Supervisor, cores

__all__ = [
    "Child", "Interrupted", "Limit", "Parent", "ProcessDied", "Supervisor", "cores",
    "require_confinement",
]  # fmt: skip
