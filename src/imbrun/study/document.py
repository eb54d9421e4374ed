"""A config as plain values, with the lines that they came from for its error messages."""

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import yaml

from imbrun.errors import InputError, unreadable

#: The keys and list positions that lead to a value.
KeyPath = Sequence[str | int]
Source = str | PathLike[str] | Mapping[str, Any]

#: A config's limits. Bytes and values are also counted with every alias written out.
MAX_BYTES, MAX_VALUES, MAX_DEPTH = 1_000_000, 100_000, 40
_TOO_DEEP = f"lists and mappings are nested over {MAX_DEPTH} deep, the limit, or one holds itself"
_TOO_LARGE = (
    f"written out, the config passes the limit of {MAX_VALUES:,} values or {MAX_BYTES:,} "
    "characters. Use fewer aliases or values, or split the study"
)


class _SizeCounter:
    """Counts the values of a config as they are visited, and refuses the first beyond a limit."""

    def __init__(self) -> None:
        self._n_values = self._n_characters = 0

    def add(self, value: Any, depth: int) -> None:
        self._n_values += 1
        if isinstance(value, str):
            self._n_characters += len(value)
        if depth > MAX_DEPTH:
            raise InputError(_TOO_DEEP)
        if self._n_values > MAX_VALUES or self._n_characters > MAX_BYTES:
            raise InputError(_TOO_LARGE)


class _Loader(yaml.SafeLoader):
    """YAML without its surprises: `no` and `010` stay text, and `1e-3` is a number."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]

    def get_single_node(self) -> yaml.Node | None:
        try:
            tree = super().get_single_node()
        except RecursionError:
            raise yaml.MarkedYAMLError(problem=_TOO_DEEP, problem_mark=self.get_mark()) from None
        if tree is not None:
            _check_expanded_size(tree)
        return tree

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        with _at_mark(node.start_mark):
            try:
                value = super().construct_object(node, deep)
            except (ValueError, LookupError, AttributeError, TypeError) as error:
                kind = node.tag.rpartition(":")[2]
                raise InputError(f"{str(node.value)[:40]!r} cannot be read as {kind}") from error
            return value if isinstance(value, list | dict) else _scalar(value)

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        lines: dict[str, int] = {}
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode):
                continue  # It is refused when the mapping is built.
            name = key.value
            if name in lines:
                problem = f"{name!r} is already set in line {lines[name]}; for several, use a list"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            lines[name] = key.start_mark.line + 1
        return node


for _tag, _pattern in {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9]*)",
    "float": r"[-+]?(([0-9]+\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+)",
    "merge": r"<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"({_pattern})$"), None)


@dataclass(frozen=True)
class Document:
    """The values of a config file, or of a mapping from Python."""

    values: Any
    path: Path | None = None
    tree: yaml.Node | None = None

    @classmethod
    def read(cls, source: Source) -> "Document":
        """Parse a file, or take over a mapping."""
        if isinstance(source, Mapping):
            try:
                return cls(_plain(source))
            except InputError as error:
                raise InputError(f"config: {error}.") from None
        path = Path(source)
        try:
            with path.open("rb") as file:
                content = file.read(MAX_BYTES + 1)
            if len(content) > MAX_BYTES:
                raise InputError(f"it is over the limit of {MAX_BYTES:,} bytes. Is it the data?")
            loader = _Loader(content)
            tree = loader.get_single_node()
            values = None if tree is None else loader.construct_document(tree)
            return cls(_plain(values), path, tree)
        except OSError as error:
            raise unreadable(path, error) from error
        except yaml.reader.ReaderError as error:
            raise InputError(f"{path} is not plain text in UTF-8. Save it as that.") from error
        except yaml.MarkedYAMLError as error:
            raise InputError(_syntax_message(path, error)) from error
        except (yaml.YAMLError, ValueError, OverflowError) as error:
            raise InputError(f"{path} is not a YAML config: {error}") from error

    @property
    def folder(self) -> Path:
        """Where relative paths start."""
        return self.path.parent if self.path else Path()

    def error(self, key_path: KeyPath, message: str) -> InputError:
        """An error that says where in the config it is."""
        if self.tree is None:
            where = "".join(f"[{key!r}]" for key in key_path)
            return InputError(f"{self.path or 'config' + where}: {message}")
        node, line = self.tree, self.tree.start_mark.line
        # A key that leads nowhere, such as into a list written as its one item, is skipped.
        for key in key_path:
            if isinstance(node, yaml.MappingNode):
                for key_node, value in node.value:
                    if key_node.value == str(key):
                        node, line = value, key_node.start_mark.line
                        break
            elif isinstance(node, yaml.SequenceNode) and key in range(len(node.value)):
                node = node.value[key]
                line = node.start_mark.line
        return InputError(f"{self.path}, line {line + 1}: {message}")

    @contextmanager
    def at(self, *key_path: str | int) -> Iterator[None]:
        """Give any `InputError` that is raised inside the line of these keys."""
        try:
            yield
        except InputError as error:
            raise self.error(key_path, str(error)) from error


def _check_expanded_size(tree: yaml.Node) -> None:
    """Follow each alias before anything is built: nine lines can stand for a billion values."""
    size = _SizeCounter()
    furthest = tree.start_mark  # An alias leads back to an earlier line, which is not to blame.
    stack = [(tree, 1)]
    while stack:
        node, depth = stack.pop()
        if node.start_mark.line > furthest.line:
            furthest = node.start_mark
        with _at_mark(furthest):
            size.add(node.value, depth)
        if isinstance(node, yaml.MappingNode):
            stack += [(child, depth + 1) for pair in node.value[::-1] for child in pair[::-1]]
        elif isinstance(node, yaml.SequenceNode):
            stack += [(child, depth + 1) for child in node.value[::-1]]


@contextmanager
def _at_mark(mark: Any) -> Iterator[None]:
    """Give an `InputError` its line, as YAML's own errors have."""
    try:
        yield
    except InputError as error:
        raise yaml.MarkedYAMLError(problem=str(error), problem_mark=mark) from error


def _syntax_message(path: Path, error: yaml.MarkedYAMLError) -> str:
    mark = error.problem_mark or error.context_mark
    message = f"{path}, line {mark.line + 1 if mark else 1}: {error.problem}"
    if error.context is None:
        return f"{message}."
    began = f" that began in line {error.context_mark.line + 1}" if error.context_mark else ""
    return f"{message}, {error.context}{began}. Check brackets and quotes, and indent with spaces."


def _plain(values: Any) -> Any:
    """`values` in the types of JSON, in which a manifest can record them."""
    size = _SizeCounter()

    def convert(value: Any, depth: int) -> Any:
        size.add(value, depth)
        if isinstance(value, Mapping):
            return {convert(str(k), depth + 1): convert(v, depth + 1) for k, v in value.items()}
        is_array = isinstance(value, np.ndarray) and value.ndim > 0
        if is_array or isinstance(value, list | tuple | range):
            return [convert(item, depth + 1) for item in value]
        return _scalar(value.item() if isinstance(value, np.generic | np.ndarray) else value)

    return convert(values, 1)


def _scalar(value: Any) -> Any:
    value = fspath(value) if isinstance(value, PathLike) else value
    # No file name, database or terminal takes these, which an escape such as "\0" makes.
    if isinstance(value, str) and re.search("[\0\ud800-\udfff]", value):
        raise InputError(f"{value[:40]!r} holds a code that is no character. Use 'single quotes'")
    if isinstance(value, int) and abs(value) > sys.float_info.max:
        raise InputError("a number has over 300 digits")
    if value is None or isinstance(value, str | int | float):
        return value
    raise InputError(f"a config holds names, numbers, lists and mappings, not {value!r}")
