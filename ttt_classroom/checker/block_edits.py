"""Every small change that could be made to a block of code: an indent, an order, a lost line."""

import ast
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from ttt_classroom.checker.expression_edits import OPERATOR, OTHER_OPERATORS, parsed, replace_fields


class Edit(NamedTuple):
    line: int
    fault: str  # what was wrong with that line, if this is the edit that mends it


def edit_blocks(parent: ast.AST) -> Iterator[Edit]:
    for field in "body", "orelse":
        block = getattr(parent, field, None)
        if isinstance(block, list):
            try:
                for place in range(len(block)):
                    for edit, changed in _changed_blocks(block, place):
                        setattr(parent, field, changed or [ast.Pass()])
                        yield edit
            finally:
                setattr(parent, field, block)


def insert_lines(nodes: list[ast.AST]) -> Iterator[Edit]:
    """A line that was forgotten is often much like one that was not."""
    simple = ast.Assign, ast.AugAssign, ast.Expr
    lines = [ast.Break(), *(node for node in nodes if isinstance(node, simple))]
    for parent in nodes:
        if isinstance(parent, ast.FunctionDef | ast.For | ast.While | ast.If):
            block = parent.body
            try:
                for line, place in product(lines, range(len(block) + 1)):
                    parent.body = [*block[:place], line, *block[place:]]
                    yield Edit(parent.lineno, "A line is missing from the block that it begins")
            finally:
                parent.body = block


def _changed_blocks(block: list[ast.stmt], place: int) -> Iterator[tuple[Edit, list[ast.stmt]]]:
    """The block, with the statement at that place changed, moved or left out."""
    before, statement, after = block[:place], block[place], block[place + 1 :]
    for edit, new in _changed_statements(statement):
        yield edit, [*before, *new, *after]

    if after:
        late = Edit(after[0].lineno, "It comes too late")
        yield late, [*before, after[0], statement, *after[1:]]
    if before and isinstance(before[-1], ast.For | ast.While | ast.If):
        longer = replace_fields(before[-1], body=[*before[-1].body, statement])
        yield (
            Edit(statement.lineno, "It is not indented far enough"),
            [*before[:-1], longer, *after],
        )
    for later, loop in enumerate(after):
        if isinstance(loop, ast.For | ast.While):
            longer = replace_fields(loop, body=[statement, *loop.body])
            fault = "It runs once, before the loop, and must run every time round"
            rest = [*after[:later], longer, *after[later + 1 :]]
            yield Edit(statement.lineno, fault), [*before, *rest]
    yield Edit(statement.lineno, "It does harm where it stands"), [*before, *after]


def _changed_statements(statement: ast.stmt) -> Iterator[tuple[Edit, list[ast.stmt]]]:
    def here(fault: str) -> Edit:
        return Edit(statement.lineno, fault)

    match statement:
        case ast.AugAssign(target, operator, value):
            for other in OTHER_OPERATORS.get(type(operator), []):
                yield here(OPERATOR), [replace_fields(statement, op=other())]
            yield here("It adds to a value that it should replace"), [ast.Assign([target], value)]
        case ast.Assign([ast.Name() | ast.Subscript() | ast.Attribute() as target], value):
            fault = "It replaces a value that it should add to"
            yield here(fault), [ast.AugAssign(target, ast.Add(), value)]
            if isinstance(target, ast.Subscript):
                total = parsed("{}.get({}, 0) + {}", target.value, target.slice, value)
                yield here(fault), [replace_fields(statement, value=total)]
        case ast.Expr(ast.Call() as call):
            fault = "It works out a value, and then throws it away"
            yield here(fault), [ast.Return(call)]
            for part in ast.walk(call):
                if isinstance(part, ast.Name):
                    yield here(fault), [ast.Assign([ast.Name(part.id, ast.Store())], call)]
        case ast.Break():
            yield here("It mixes up `break` and `continue`"), [ast.Continue()]
        case ast.Continue():
            yield here("It mixes up `break` and `continue`"), [ast.Break()]
        case ast.If(ast.Compare(left, _, [right]), body):
            for name, value in (left, right), (right, left):
                if isinstance(name, ast.Name):
                    update = ast.Assign([ast.Name(name.id, ast.Store())], value)
                    fault = f"`{name.id}` is not brought up to date when that test holds"
                    yield here(fault), [replace_fields(statement, body=[*body, update])]

    if isinstance(statement, ast.For | ast.While | ast.If) and len(statement.body) > 1:
        first, last = statement.body[0], statement.body[-1]
        shorter = replace_fields(statement, body=statement.body[:-1])
        yield Edit(last.lineno, "It is indented too far"), [shorter, last]
        if not isinstance(statement, ast.If):
            fault = "It runs every time round the loop, and must run just once, before it"
            yield (
                Edit(first.lineno, fault),
                [first, replace_fields(statement, body=statement.body[1:])],
            )
    if isinstance(statement, ast.FunctionDef) and not isinstance(statement.body[-1], ast.Return):
        for variable in assigned_names(statement):
            ending = ast.Return(ast.Name(variable, ast.Load()))
            fault = "That function can reach its end without a `return`"
            yield here(fault), [replace_fields(statement, body=[*statement.body, ending])]


def assigned_names(function: ast.AST) -> list[str]:
    """Its parameters and its variables."""
    names = []
    for node in ast.walk(function):
        if isinstance(node, ast.arg):
            names.append(node.arg)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.append(node.id)
    return list(dict.fromkeys(names))
