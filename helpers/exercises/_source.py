"""Read the solution of an exercise out of its `solve` function."""

import ast
import inspect
import textwrap
from collections.abc import Callable
from typing import Any


def as_typed(solve: Callable[[], Any]) -> str:
    """The body of `solve`, without a closing `return` that only hands over what it has made."""
    solve = inspect.unwrap(solve)
    try:
        lines = inspect.findsource(solve)[0]
        source = "".join(lines)
        node = _definition(ast.parse(source), solve)
    except (OSError, TypeError, ValueError):  # Typed at a prompt, or no plain function.
        return "# The solution's source code is not available."
    if isinstance(node, ast.Lambda):
        return _expression(source, node.body)
    first, last = node.body[0], node.body[-1]
    if lines[first.lineno - 1].encode()[: first.col_offset].strip():  # All on the line of `def`.
        body = [ast.unparse(each) for each in node.body if not isinstance(each, ast.Return)]
    else:
        start = first.lineno - 1
        while lines[start - 1].strip()[:1] in ("#", ""):
            start -= 1
        end = last.lineno - 1 if isinstance(last, ast.Return) else last.end_lineno
        body = textwrap.dedent("".join(lines[start:end])).splitlines()
    if isinstance(last, ast.Return) and last.value:
        handed_over = last.value.elts if isinstance(last.value, ast.Tuple) else [last.value]
        if first is last or not all(isinstance(each, ast.Name) for each in handed_over):
            body.append(_expression(source, last.value))
    return _without_annotations("\n".join(body).strip())


def _without_annotations(code: str) -> str:
    """Our type checker asks for annotated functions, which a beginner has never seen."""
    lines = code.splitlines()
    functions = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.FunctionDef)]
    for node in sorted(functions, key=lambda node: node.lineno, reverse=True):
        if node.returns:
            for argument in ast.walk(node.args):
                if isinstance(argument, ast.arg):
                    argument.annotation = None
            rest = lines[(node.returns.end_lineno or 0) - 1].encode()[node.returns.end_col_offset :]
            header = f"{' ' * node.col_offset}def {node.name}({ast.unparse(node.args)})"
            lines[node.lineno - 1 : node.returns.end_lineno] = [header + rest.decode()]
    return "\n".join(lines)


def _expression(source: str, node: ast.expr) -> str:
    on_one_line = node.lineno == node.end_lineno
    return on_one_line and ast.get_source_segment(source, node) or ast.unparse(node)


def _definition(tree: ast.AST, function: Callable[[], Any]) -> ast.FunctionDef | ast.Lambda:
    code = function.__code__
    found = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and getattr(node, "name", "<lambda>") == code.co_name
        and min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])
        == code.co_firstlineno
    ]
    # Several lambdas may share a line: take the last that starts before this one's code does.
    start = min(((row, at) for row, _, at, end in code.co_positions() if end), default=None)
    before = [node for node in found if start and (node.lineno, node.col_offset) < start]
    return max(before or found, key=lambda node: node.col_offset)
