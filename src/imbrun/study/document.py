"""A config as plain values that can still say which line they came from."""

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np
import yaml

from imbrun.errors import InputError, unreadable

#: The keys and list positions that lead to a value.
KeyPath = Sequence[str | int]
Source = str | PathLike[str] | Mapping[str, Any]


#: A config's limits. Bytes and values are also counted with every alias written out.
MAX_BYTES, MAX_VALUES, MAX_DEPTH = 1_000_000, 100_000, 40


class _Size(NamedTuple):
    values: int = 0
    characters: int = 0
    depth: int = 0

    def plus(self, values: int, characters: int, depth: int) -> "_Size":
        """The size with one more part, which reaches this depth."""
        size = _Size(self.values + values, self.characters + characters, max(self.depth, depth))
        if size.depth > MAX_DEPTH:
            raise InputError(f"lists and mappings are nested over {MAX_DEPTH} deep, the limit")
        if size.values > MAX_VALUES or size.characters > MAX_BYTES:
            raise InputError(
                f"written out, the config passes the limit of {MAX_VALUES:,} values or "
                f"{MAX_BYTES:,} characters. Use fewer aliases or values, or split the study"
            )
        return size


class _Loader(yaml.SafeLoader):
    """YAML without its surprises: `no` and `010` stay text, and `1e-3` is a number."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]

    def __init__(self, content: bytes) -> None:
        super().__init__(content)
        self._total, self._depth = _Size(), 0
        #: Of each finished node, which is what an alias of it adds.
        self._sizes: dict[yaml.Node, _Size] = {}

    def compose_node(self, parent: Any, index: Any) -> yaml.Node:
        """Measure while parsing: nine lines of aliases of aliases stand for a billion values."""
        event, before = self.peek_event(), self._total  # type: ignore[no-untyped-call]
        with _marked(event.start_mark):
            if isinstance(event, yaml.AliasEvent):
                if (size := self._sizes.get(node := super().compose_node(parent, index))) is None:
                    raise InputError(f"the alias *{event.anchor} is inside what it stands for")
                self._total = before.plus(size.values, size.characters, self._depth + size.depth)
                return node
            self._depth += 1
            own = len(getattr(event, "value", ""))
            self._total = before._replace(depth=0).plus(1, own, self._depth)
        node = super().compose_node(parent, index)
        self._depth -= 1
        values, characters, depth = self._total
        self._sizes[node] = _Size(
            values - before.values, characters - before.characters, depth - self._depth
        )
        self._total = _Size(values, characters, max(depth, before.depth))
        return node

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        with _marked(node.start_mark):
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
            if (name := str(key.value)) in lines:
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

    def error(self, place: KeyPath, message: str) -> InputError:
        """An error that says where in the config it is."""
        if self.tree is None:
            where = "".join(f"[{step!r}]" for step in place)
            return InputError(f"{self.path or 'config' + where}: {message}")
        node, line = self.tree, self.tree.start_mark.line
        # A step that leads nowhere, such as into a list written as its one item, is skipped.
        for step in place:
            if isinstance(node, yaml.MappingNode):
                for key, value in node.value:
                    if key.value == str(step):
                        node, line = value, key.start_mark.line
                        break
            elif isinstance(node, yaml.SequenceNode) and step in range(len(node.value)):
                node = node.value[step]
                line = node.start_mark.line
        return InputError(f"{self.path}, line {line + 1}: {message}")

    @contextmanager
    def at(self, *place: str | int) -> Iterator[None]:
        """Attribute any `InputError` inside to this place."""
        try:
            yield
        except InputError as error:
            raise self.error(place, str(error)) from error


@contextmanager
def _marked(mark: Any) -> Iterator[None]:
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
    size = _Size()

    def convert(value: Any, depth: int) -> Any:
        nonlocal size
        size = size.plus(1, len(value) if isinstance(value, str) else 0, depth)
        if isinstance(value, Mapping):
            return {convert(str(k), depth + 1): convert(v, depth + 1) for k, v in value.items()}
        if isinstance(value, list | tuple | range) or (
            isinstance(value, np.ndarray) and value.ndim
        ):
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
