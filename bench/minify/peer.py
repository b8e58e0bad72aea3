"""Python's side of the minification benchmarks. Reads a JSON list on standard input and writes JSON."""

import ast
import functools
import json
import sys
import time
import warnings

import python_minifier

LAYOUT_ONLY = dict.fromkeys(
    [
        "remove_annotations", "remove_pass", "combine_imports", "hoist_literals", "rename_locals",
        "remove_object_base", "convert_posargs_to_args", "remove_explicit_return_none",
        "remove_builtin_exception_brackets", "constant_folding",
    ],
    False,
)
OPTIONS = {
    "layout": LAYOUT_ONLY,
    "defaults": {},
    # Moving literals into variables saves characters but can cost tokens, so both are tried.
    "globals": {"rename_globals": True, "remove_asserts": True, "remove_debug": True},
    "unhoisted": {"rename_globals": True, "remove_asserts": True, "remove_debug": True, "hoist_literals": False},
}


def minify(texts, options):
    start = time.process_time()
    results = [python_minifier.minify(text, remove_literal_statements=True, **OPTIONS[options]) for text in texts]
    return {"texts": results, "cpuSeconds": time.process_time() - start}


def tree(text, aside):
    try:
        module = ast.parse(text)
    except SyntaxError:
        return None
    for node in ast.walk(module) if "docstrings" in aside else []:
        documented = isinstance(node, (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef))
        if documented and ast.get_docstring(node, clean=False) is not None:
            del node.body[0]
    if "imports" in aside:
        module.body = [node for node in module.body if not isinstance(node, (ast.Import, ast.ImportFrom))]
    return ast.dump(module)


def same_trees(groups, aside):
    """For each group, whether each later text has the first one's tree."""
    tree_of = functools.lru_cache(maxsize=16)(tree)
    trees = ([tree_of(text, aside) for text in group] for group in groups)
    return [[first is not None and other == first for other in others] for first, *others in trees]


warnings.simplefilter("ignore")
sys.setrecursionlimit(10_000)
task = {"minify": minify, "same-trees": same_trees}[sys.argv[1]]
json.dump(task(json.load(sys.stdin), sys.argv[2]), sys.stdout)
