"""What Python source does and imports, apart from its comments, docstrings and layout."""

import ast
from importlib.util import resolve_name
from typing import NamedTuple


class Code(NamedTuple):
    """A module's source in a normal form, and the names that it imports which may be modules."""

    text: str
    imports: list[str]


def read_code(source: bytes, path: str, package: str) -> Code:
    """Parse the module at `path`, whose relative imports start in `package`.

    >>> read_code(b"from .trees import grow  # Why.", "forest.py", "mine")
    Code(text='from .trees import grow', imports=['mine.trees', 'mine.trees.grow'])
    """
    tree, imports = ast.parse(source, path), []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.level <= len(package and package.split(".")):
            module = resolve_name("." * node.level + (node.module or ""), package)
            imports += [module, *(f"{module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = node.body[bool(ast.get_docstring(node)) :]
    return Code(ast.unparse(tree), imports)
