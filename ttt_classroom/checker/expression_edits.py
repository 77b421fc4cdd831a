"""Every small change that could be made to one expression: a sign, a comparison, a name."""

import ast
import copy
import math
from collections.abc import Iterator
from itertools import combinations, product
from typing import TypeVar

Node = TypeVar("Node", bound=ast.AST)
Changes = Iterator[tuple[str, ast.expr]]  # each fault, with the expression that would mend it


SIGN = "A sign is wrong there"
OPERATOR = "It has the wrong operator"
COMPARISON = "It has the wrong comparison"
NUMBER = "A number in it is wrong"
NAME = "It uses the wrong variable"

OTHER_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Pow, ast.Add, ast.MatMult],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Pow: [ast.Mult],
    ast.BitXor: [ast.Pow],
    ast.MatMult: [ast.Mult],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
OTHER_COMPARISONS: dict[type, list[type]] = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
WRAPPINGS = {
    "{} + 1": "Something in it is out by one",
    "{} - 1": "Something in it is out by one",
    "not {}": "Something in it is true where it should be false",
    "{}.copy()": "It shares something that it should copy",
    "{}[::-1]": "Something in it is in reverse order",
    "{} ** 2": "Something in it should be squared",
}
EASILY_CONFUSED = [
    {"max", "min"},
    {"max", "maximum"},
    {"argmax", "argmin"},
    {"any", "all"},
    {"sum", "mean"},
    {"floor", "ceil"},
    {"log", "log2", "log10"},
    {"append", "extend"},
    {"visits", "total"},
    {"rows", "columns"},
    {"X", "O"},
]


def replace_fields(node: Node, **fields: object) -> Node:
    """A copy of a node, but with those fields changed."""
    changed = copy.copy(node)
    for name, value in fields.items():
        setattr(changed, name, value)
    return changed


def parsed(pattern: str, *parts: ast.expr) -> ast.expr:
    """The expression that the pattern makes, with a part in place of each {}."""
    texts = [f"({ast.unparse(part)})" for part in parts]
    return ast.parse(pattern.format(*texts), mode="eval").body


def _negated(node: ast.expr) -> ast.expr:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return node.operand
    return ast.UnaryOp(ast.USub(), node)


def changed_expressions(node: ast.expr, is_test: bool) -> Changes:
    if is_test:
        yield "Its test is the wrong way round", ast.UnaryOp(ast.Not(), node)
        yield from _tests_for_none(node)

    match node:
        case ast.UnaryOp(ast.USub()) | ast.Call() | ast.Subscript() | ast.Name():
            yield SIGN, _negated(node)
        case ast.Compare(ops=operators):
            for changed in _other_comparisons(operators):
                yield COMPARISON, replace_fields(node, ops=changed)
            if len(operators) == 1:
                yield "It tests only one end of a range", parsed("0 <= {} and {}", node.left, node)
        case ast.BinOp():
            yield from _changed_arithmetic(node)
        case ast.BoolOp():
            yield from _changed_conditions(node)
        case ast.UnaryOp(ast.Not(), operand):
            yield "It has a `not` too many", operand
        case ast.Constant(bool(truth)):
            yield "It mixes up True and False", ast.Constant(not truth)
        case ast.Constant(int(number) | float(number)):
            for nearby in {number + 1, number - 1, -number, 0, number * 10_000} - {number}:
                yield NUMBER, ast.Constant(nearby)
            yield from ((NUMBER, ast.Constant(end)) for end in (math.inf, -math.inf))
        case ast.Constant(None):
            yield "It has None in place of a number", ast.Constant(0)
        case ast.Tuple([first, second]):
            yield "Two things in it have changed places", replace_fields(node, elts=[second, first])
        case ast.IfExp(_, first, second):
            yield (
                "Two things in it have changed places",
                replace_fields(node, body=second, orelse=first),
            )

    if isinstance(node, ast.Call):
        yield from _changed_calls(node)
    if isinstance(node, ast.Name | ast.Attribute):
        for old, new in _confusions(node):
            yield f"`{old}` is the wrong choice there", new
    if isinstance(node, ast.Attribute) and node.attr == "inf":
        yield SIGN, _negated(node)


def _other_comparisons(operators: list[ast.cmpop]) -> Iterator[list[ast.cmpop]]:
    for place, operator in enumerate(operators):
        for other in OTHER_COMPARISONS[type(operator)]:
            yield [*operators[:place], other(), *operators[place + 1 :]]


def _changed_conditions(node: ast.BoolOp) -> Changes:
    yield "It mixes up `and` and `or`", replace_fields(node, op=OTHER_OPERATORS[type(node.op)][0]())
    for unwanted in node.values:
        rest = [each for each in node.values if each is not unwanted]
        yield (
            "It has a condition too many",
            replace_fields(node, values=rest) if len(rest) > 1 else rest[0],
        )

    # A test of a row is often copied for the column, and its slip is copied with it.
    comparisons = [each for each in node.values if isinstance(each, ast.Compare)]
    for first, second in combinations(comparisons, 2):
        if list(map(type, first.ops)) == list(map(type, second.ops)):
            for changed in _other_comparisons(first.ops):
                pair = first, second
                both = [
                    replace_fields(each, ops=changed) if each in pair else each
                    for each in node.values
                ]
                yield COMPARISON, replace_fields(node, values=both)


def _tests_for_none(test: ast.expr) -> Changes:
    fault = "Its test takes 0 to be false, just like None, but here they mean different things"
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        yield fault, ast.Compare(test.operand, [ast.Is()], [ast.Constant(None)])
    elif isinstance(test, ast.Name | ast.Attribute | ast.Call):
        yield fault, ast.Compare(test, [ast.IsNot()], [ast.Constant(None)])


def _changed_arithmetic(node: ast.BinOp) -> Changes:
    left, right = node.left, node.right
    for other in OTHER_OPERATORS.get(type(node.op), []):
        is_sign = {other, type(node.op)} == {ast.Add, ast.Sub}
        yield SIGN if is_sign else OPERATOR, replace_fields(node, op=other())
    if not isinstance(node.op, ast.Add | ast.Mult):
        yield "Two things in it have changed places", replace_fields(node, left=right, right=left)
    for part in left, right:
        yield "Its arithmetic has a step too many", part

    if isinstance(left, ast.List) and isinstance(node.op, ast.Mult) and len(left.elts) == 1:
        fault = "Multiplying a list repeats one and the same item, and makes no copies of it"
        yield fault, parsed("[{} for _ in range({})]", left.elts[0], right)

    brackets = "Its arithmetic is done in the wrong order. Look at the brackets"
    if isinstance(left, ast.BinOp):
        yield brackets, replace_fields(left, right=replace_fields(node, left=left.right))
    if isinstance(right, ast.BinOp):
        yield brackets, replace_fields(right, left=replace_fields(node, right=right.left))


def _changed_calls(call: ast.Call) -> Changes:
    for old, new in _confusions(call.func):
        yield f"`{old}` is the wrong choice there", replace_fields(call, func=new)
    for first, second in combinations(range(len(call.args)), 2):
        swapped = list(call.args)
        swapped[first], swapped[second] = swapped[second], swapped[first]
        yield "Two of the arguments in it have changed places", replace_fields(call, args=swapped)
        for arguments in list(call.args), list(swapped):
            arguments[first] = _negated(arguments[first])
            arguments[second] = _negated(arguments[second])
            yield "Two of the arguments in it are wrong", replace_fields(call, args=arguments)


def _confusions(node: ast.expr) -> Changes:
    """The same name or attribute, but with a word that is easily confused with its own."""
    field = "id" if isinstance(node, ast.Name) else "attr"
    word = getattr(node, field, "")
    for group in EASILY_CONFUSED:
        if word in group:
            for other in sorted(group - {word}):
                yield word, replace_fields(node, **{field: other})
    for part, opposite in ("max", "min"), ("min", "max"):
        if part in word.split("_") and part != word:  # as in max_value
            yield word, replace_fields(node, **{field: word.replace(part, opposite)})


def changed_values(node: ast.expr, variables: list[str]) -> Changes:
    if isinstance(node, ast.Attribute) and node.attr == "player":
        yield "It uses the wrong player", parsed("3 - {}", node)
    if isinstance(node, ast.Attribute) and node.attr in ("X", "O", "player"):
        for pattern, name in product(["{}", "{}.player"], variables):
            yield "It uses the wrong player", parsed(pattern, ast.Name(name))
    if isinstance(node, ast.Name) and node.id in variables:
        for other in variables:
            if other != node.id:
                yield NAME, replace_fields(node, id=other)
    if isinstance(node, ast.Name | ast.Call | ast.Attribute | ast.Subscript):
        for pattern, fault in WRAPPINGS.items():
            yield fault, parsed(pattern, node)
    if isinstance(node, ast.Call) and len(node.args) == 1:
        yield "It has a call too many", node.args[0]
    if isinstance(node, ast.Constant) and type(node.value) is int and node.value > 1:
        for pattern, name in product(["{}", "{} - 1", "len({})", "len({}) - 1"], variables):
            fault = "It has a fixed number, where the right one depends on the case"
            yield fault, parsed(pattern, ast.Name(name))
