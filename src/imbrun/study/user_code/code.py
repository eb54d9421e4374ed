"""What Python source does and imports, apart from its comments, docstrings and layout."""

import ast
from importlib.util import resolve_name
from typing import NamedTuple

_MAY_HAVE_DOCSTRING = (ast.Module, ast.ClassDef, ast.FunctionDef)


class Code(NamedTuple):
    """A module's source in a normal form, and the names that it imports which may be modules."""

    text: str
    imports: list[str]


def read_code(source: bytes, path: str, package: str) -> Code:
    """Parse the module at `path`, whose relative imports start in `package`.

    >>> read_code(b"from .trees import grow  # Why.", "forest.py", "mine")
    Code(text='from .trees import grow', imports=['mine.trees', 'mine.trees.grow'])
    """
    tree = ast.parse(source, path)
    package_depth = len(package.split(".")) if package else 0
    imports = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.level <= package_depth:
            module = resolve_name("." * node.level + (node.module or ""), package)
            imports += [module, *(f"{module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, _MAY_HAVE_DOCSTRING) and ast.get_docstring(node):
            del node.body[0]
    return Code(ast.unparse(tree), imports)
