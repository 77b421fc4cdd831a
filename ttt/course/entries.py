"""Students' agents, read from .py files and from their exercise notebooks."""

import ast
import hashlib
import importlib.util
import json
import re
import symtable
import sys
import types
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ttt import files

MEGABYTES = 50  # a notebook with many pictures is a few


@dataclass(frozen=True)
class Entry:
    """An agent's source. Unpickling it runs that source, so it runs in workers and nowhere else."""

    source: str
    filename: str

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.source.encode()).hexdigest()

    def __reduce__(self) -> Any:
        return _load, (self.source, self.filename)

    def __call__(self, state: Any) -> Any:
        raise RuntimeError("a student's agent runs only in a worker")


def _load(source: str, filename: str) -> Any:
    module = types.ModuleType(f"student_{len(sys.modules)}")
    module.__file__ = filename
    sys.modules[module.__name__] = module  # dataclasses look their module up
    exec(compile(source, Path(filename).name, "exec", dont_inherit=True), vars(module))
    if not callable(agent := getattr(module, "agent", None)):
        raise ValueError("it does not define agent(state)")
    return agent


def read_folder(folder: Path) -> tuple[dict[str, Entry], dict[str, str]]:
    """The entries by name, and for each file that cannot be one, the reason."""
    if not folder.is_dir():
        raise FileNotFoundError(f"{folder} is not a folder")
    paths = [path for path in sorted(folder.iterdir()) if not path.name.startswith((".", "__"))]
    stems = [path.stem for path in paths if path.suffix.lower() in (".py", ".ipynb")]
    entries, problems = {}, {}
    for path in paths:
        entry = path.is_file() and path.suffix.lower() in (".py", ".ipynb")
        name = (
            path.stem if entry and stems.count(path.stem) == 1 else path.name + "/" * path.is_dir()
        )
        name = name.encode("utf-8", "replace").decode()  # a file's name need not be valid text
        try:
            if not entry:
                raise ValueError("it is not a .py file or a notebook")
            data = files.read(path, MEGABYTES)
            script = path.suffix.lower() == ".py"
            source = importlib.util.decode_source(data) if script else _definitions(data)
            entries[name] = Entry(source, str(path.resolve()))
        except (ValueError, OSError, SyntaxError, RecursionError) as error:
            problems[name] = str(error)
    return entries, problems


def _definitions(data: bytes) -> str:
    """What a notebook's `agent` needs, without the checks and experiments that surround it."""
    try:
        cells = [cell for cell in json.loads(data)["cells"] if cell["cell_type"] == "code"]
        texts = ["".join(cell["source"]) for cell in cells]
    except (ValueError, KeyError, TypeError):
        raise ValueError("it is not a notebook that can be read") from None
    statements, broken = [], ""
    for number, text in enumerate(texts, 1):
        try:
            python = re.sub(r"(?m)^([ \t]*)%time ", r"\1", text)
            python = re.sub(r"(?m)^([ \t]*)([%!?]+[A-Za-z].*|[\w.]+\?+)$", r"\1pass", python)
            statements += ast.parse(python).body
        except SyntaxError as error:
            broken = f"code cell {number} has a syntax error: {error.msg}"
            if re.search(r"(?m)^(def agent\b|agent\s*=)", text):
                raise ValueError(broken) from None
    statements.sort(key=lambda node: getattr(node, "module", None) != "__future__")
    effects = [_sets(node) | _changed_by_call(node, statements) for node in statements]
    needed, kept = {"agent", "*", "annotations"}, set[int]()
    while more := {index for index, names in enumerate(effects) if names & needed} - kept:
        kept |= more
        needed |= {name for index in more for name in _reads(statements[index])}
    if not any("agent" in _sets(node) for node in statements):
        raise ValueError("it does not define agent(state)" + f"; {broken}" * bool(broken))
    return "\n".join(ast.unparse(statements[index]) for index in sorted(kept))


def _sets(node: ast.AST) -> set[str]:
    """The names that a top-level statement binds, or whose objects it may change."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, ast.alias):
        return {(node.asname or node.name).partition(".")[0]}
    if isinstance(node, ast.Expr | ast.Attribute | ast.Subscript):
        changed = isinstance(node, ast.Expr) or isinstance(node.ctx, ast.Store)
        base: ast.AST = node.value
        if isinstance(node, ast.Expr):  # only a method call, as in table.update(...)
            changed = isinstance(base, ast.Call) and isinstance(base.func, ast.Attribute)
            base = base.func if isinstance(base, ast.Call) else base
        while isinstance(base, ast.Attribute | ast.Subscript):
            base = base.value
        return {base.id} - {"ttt"} if changed and isinstance(base, ast.Name) else set()
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Store) else set()
    if isinstance(node, ast.For):  # an experiment's loop may borrow any name, even `agent`
        return {name for inner in node.body for name in _sets(inner)} - {"agent"}
    if isinstance(node, ast.comprehension | ast.Lambda):
        return set()
    return {name for child in ast.iter_child_nodes(node) for name in _sets(child)}


def _changed_by_call(node: ast.AST, statements: list[ast.stmt]) -> set[str]:
    """What a bare call of one of the notebook's own functions may change, as in `fill(table)`."""
    functions = {each.name: each for each in statements if isinstance(each, ast.FunctionDef)}
    call = node.value if isinstance(node, ast.Expr) else None
    if not isinstance(call, ast.Call) or not (
        called := functions.get(getattr(call.func, "id", ""))
    ):
        return set()
    changed = {name for inner in called.body for name in _sets(inner)}
    passed = zip(called.args.args, call.args)
    names = {getattr(given, "id", "") for parameter, given in passed if parameter.arg in changed}
    declared = {
        name for each in ast.walk(called) if isinstance(each, ast.Global) for name in each.names
    }
    modules = [each for each in statements if isinstance(each, ast.Import | ast.ImportFrom)]
    return (names | declared | (changed & _reads(called))).difference(*map(_sets, modules))


def _reads(statement: ast.AST) -> set[str]:
    """The top-level names that a statement uses. A function's own variables are not among them."""
    names, tables = set(), [symtable.symtable(ast.unparse(statement), "cell", "exec")]
    for table in tables:
        tables += table.get_children()
        names |= {s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()}
    return names
