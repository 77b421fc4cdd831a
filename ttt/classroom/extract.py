"""The part of a notebook that its `agent` needs, without the checks and experiments around it.

Two kinds of statement are kept. Those that bind a name that the agent needs must run. Those that
may change one of its variables in place, as training does, are run too, unless they are
experiments; but they may fail, as any cell of a notebook may.
"""

import ast
import json
import re
import symtable
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from IPython.core.inputtransformer2 import TransformerManager

EXPERIMENTS = {"agent()", "ttt.audit", "ttt.check", "ttt.match", "ttt.play", "ttt.tournament"}


@dataclass(eq=False)
class Statement:
    node: ast.stmt
    binds: set[str]
    uses: set[str]  # top-level names only: a function's own variables are not among them

    @property
    def defines(self) -> bool:
        return isinstance(self.node, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom)


def agent_source(data: bytes) -> str:
    statements, broken = [], {}
    for number, cell in enumerate(_cells(data), 1):
        try:
            statements += [_statement(node) for node in _parse(cell)]
        except SyntaxError as error:
            for name in re.findall(r"(?m)\b(?:def|class|import|as) +(\w+)|^(\w+) *=", cell):
                broken["".join(name)] = f"code cell {number} has a syntax error: {error.msg}"
    required, optional = _choose(statements)
    for name in sorted({"agent"}.union(*(each.uses for each in required)) & set(broken)):
        raise ValueError(broken[name])
    if not any("agent" in each.binds for each in required):
        raise ValueError("it does not define agent(state)")

    future = [each.node for each in statements if getattr(each.node, "module", "") == "__future__"]
    body = [*future, *ast.parse('__name__ = "__main__"').body]
    for each in statements:
        if each in required and each.node not in future:
            body.append(each.node)
        elif each in optional:
            [attempt] = ast.parse("try: pass\nexcept Exception: pass").body
            attempt.body = [each.node]  # type: ignore[attr-defined]
            body.append(attempt)
    return "\n".join(map(ast.unparse, body))


def _cells(data: bytes) -> list[str]:
    try:
        cells = json.loads(data)["cells"]
        return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except ValueError:
        raise ValueError(
            "it is not a notebook: it was cut short, or is another kind of file"
        ) from None
    except (KeyError, TypeError):
        raise ValueError("it is not a notebook in Jupyter's format 4; open and save it") from None


def _parse(cell: str) -> list[ast.stmt]:
    """A cell as Python. Code under %time or %%capture is unwrapped, and other magics dropped."""
    python = TransformerManager().transform_cell(cell.replace("\r\n", "\n").lstrip("\ufeff"))
    return _Magics().visit(ast.parse(python)).body


class _Magics(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST | list[ast.stmt]:
        match node.value:
            case ast.Call(
                func=ast.Attribute(value=ast.Call(func=ast.Name("get_ipython"))),
                args=[ast.Constant(name), *_, ast.Constant(str(code))],
            ) if name in ("time", "capture"):
                return _parse(code) or ast.Pass()
            case ast.Call(func=ast.Attribute(value=ast.Call(func=ast.Name("get_ipython")))):
                return ast.Pass()
        return node


def _statement(node: ast.stmt) -> Statement:
    top = symtable.symtable(ast.unparse(node), "cell", "exec")
    binds = {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}
    uses, tables = set(), [top]
    for table in tables:
        tables += table.get_children()
        used = (s for s in table.get_symbols() if s.is_referenced() or s.is_declared_global())
        body = table.get_type() == "class"  # `n = n` in a class reads the notebook's n
        uses |= {s.get_name() for s in used if s.is_global() or body}
    owners = {part.value for part in ast.walk(node) if isinstance(part, ast.Attribute)}
    for part in ast.walk(node):
        match part:
            case ast.Name("agent", ast.Load()) if part not in owners and "agent" in uses:
                uses.add("agent()")  # it is called or handed on, unlike in `agent.train()`
            case ast.Attribute(ast.Name("ttt"), name):
                uses.add(f"ttt.{name}")
            case ast.alias("*"):
                binds.add("*")
    if isinstance(node, ast.For):
        binds.discard("agent")  # an experiment's loop may borrow that name
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        binds = {node.name}
    return Statement(node, binds, uses)


def _choose(statements: list[Statement]) -> tuple[set[Statement], set[Statement]]:
    """The statements that must run, and those that may matter."""
    binders, users = defaultdict(list), defaultdict(list)
    for each in statements:
        for name in each.binds:
            binders[name].append(each)
        for name in each.uses:
            users[name].append(each)

    def reaching(names: Iterable[str], seen: set[str]) -> list[Statement]:
        """What uses one of these names as it runs: itself, or through the notebook's functions."""
        found, waiting = [], [name for name in names if name not in seen]
        seen.update(waiting)
        for each in (each for name in waiting for each in users[name]):
            if each.defines:
                waiting += each.binds - seen
                seen |= each.binds
            else:
                found.append(each)
        return found

    experiments = set(reaching(EXPERIMENTS, set()))
    variables = {name for each in statements if not each.defines for name in each.binds}
    for part in (part for each in statements for part in ast.walk(each.node)):
        if isinstance(part, ast.Global | ast.ClassDef):  # a class may hold data too
            variables.update(part.names if isinstance(part, ast.Global) else [part.name])

    def needs(with_changes: bool) -> set[Statement]:
        kept, followed = set[Statement](), set[str]()
        needed = set(waiting := ["agent", "*"])
        for name in waiting:
            more = list(binders[name])
            if with_changes and name in variables:
                more += [each for each in reaching([name], followed) if each not in experiments]
            for each in set(more) - kept:
                kept.add(each)
                names = (each.uses | each.binds if _is_alias(each.node) else each.uses) - needed
                waiting += names
                needed |= names
        return kept

    required = needs(with_changes=False)
    return required, needs(with_changes=True) - required


def _is_alias(node: ast.stmt) -> bool:
    """Does it give a second name to an object, or to a part of one?"""
    parts = ast.Name | ast.Subscript | ast.Attribute
    return isinstance(node, ast.Assign) and isinstance(node.value, parts)
