"""Fails on a GDScript declaration without a static type, for which gdlint has no rule."""

import sys
from pathlib import Path

from gdtoolkit.parser import parser
from lark import Token, Tree

UNTYPED = {
    "class_var_empty",
    "class_var_assigned",
    "func_var_empty",
    "func_var_assigned",
    "func_arg_regular",
    "for_stmt",
    "const_assigned",
}


def is_untyped(node: Tree) -> bool:
    if node.data in ("func_header", "lambda_header"):
        return not any(isinstance(child, Token) and child.type == "TYPE_HINT" for child in node.children)
    return node.data in UNTYPED


def main(paths: list[str]) -> int:
    faults = [
        f"{path}:{node.meta.line}: This declaration has no static type."
        for path in paths
        for node in parser.parse(Path(path).read_text(encoding="utf-8"), gather_metadata=True).iter_subtrees()
        if is_untyped(node)
    ]
    print("\n".join(faults) or f"Every declaration in {len(paths)} scripts has a static type.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
