"""Answers, for each line of JSON that holds a source, what CPython makes of it."""

import ast
import json
import sys
import warnings

warnings.simplefilter("ignore")


def describe(tree):
    """Returns the class and the place of each node that has one. Columns count bytes."""
    specifications = {id(node.format_spec) for node in ast.walk(tree) if hasattr(node, "format_spec")}
    return [
        {"Class": type(node).__name__, "Place": [node.lineno, node.col_offset, node.end_lineno, node.end_col_offset]}
        for node in ast.walk(tree)
        if hasattr(node, "end_lineno") and id(node) not in specifications
    ]


def answer(source):
    try:
        tree = ast.parse(source.encode())
    except (SyntaxError, ValueError, MemoryError, RecursionError) as error:
        return {"ParseError": repr(error)}
    try:
        compile(tree, "source", "exec", dont_inherit=True)
    except SyntaxError as error:
        return {"CompileError": repr(error), "Nodes": describe(tree)}
    return {"Nodes": describe(tree)}


for line in sys.stdin.buffer:
    print(json.dumps(answer(json.loads(line))), flush=True)
