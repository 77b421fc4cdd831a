"""Every small change that could be made to a function: a sign, a comparison, an indent.

They are made in its syntax tree, which is the form that `ast.parse` gives to Python source.
"""

import ast
from collections.abc import Iterator

from ttt_classroom.checker.block_edits import Edit, assigned_names, edit_blocks, insert_lines
from ttt_classroom.checker.expression_edits import changed_expressions, changed_values


def edits(module: ast.Module) -> Iterator[Edit]:
    """Change the code in place, in one way at a time. Each change is undone before the next."""
    nodes, variables = list(ast.walk(module)), assigned_names(module)
    for parent in nodes:
        yield from edit_blocks(parent)
    for parent in nodes:
        for field, child in _children(parent):
            for fault, new in changed_expressions(child, is_test=field == "test"):
                yield from _swapped_in(parent, field, child, new, fault)
    # These come last, since there are so many of them.
    for parent in nodes:
        for field, child in _children(parent):
            for fault, new in changed_values(child, variables):
                yield from _swapped_in(parent, field, child, new, fault)
    yield from insert_lines(nodes)


def _children(parent: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    """The expressions that a node reads, and not those that it assigns to or calls."""
    for field, value in ast.iter_fields(parent):
        if field not in ("func", "decorator_list", "annotation", "returns"):
            for child in value if isinstance(value, list) else [value]:
                is_read = isinstance(getattr(child, "ctx", ast.Load()), ast.Load)
                if isinstance(child, ast.expr) and is_read:
                    yield field, child


def _swapped_in(
    parent: ast.AST, field: str, old: ast.expr, new: ast.expr, fault: str
) -> Iterator[Edit]:
    before = getattr(parent, field)
    if isinstance(before, list):
        setattr(parent, field, [new if each is old else each for each in before])
    else:
        setattr(parent, field, new)
    try:
        yield Edit(old.lineno, fault)
    finally:
        setattr(parent, field, before)
