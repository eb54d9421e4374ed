"""A config as plain values that can still say which line they came from."""

import re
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
Place = Sequence[str | int]
Source = str | PathLike[str] | Mapping[str, Any]


class _Loader(yaml.SafeLoader):
    """YAML without its surprises: `no` and `010` stay text, and `1e-3` is a number."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]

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
            return cls(_plain(source))
        path = Path(source)
        try:
            loader = _Loader(path.read_bytes())
            tree = loader.get_single_node()
            values = None if tree is None else loader.construct_document(tree)
            return cls(_plain(values), path, tree)
        except OSError as error:
            raise unreadable(path, error) from error
        except yaml.reader.ReaderError as error:
            raise InputError(f"{path} is not plain text in UTF-8. Save it as that.") from error
        except yaml.MarkedYAMLError as error:
            raise InputError(_syntax_message(path, error)) from error
        except (yaml.YAMLError, ValueError, RecursionError) as error:
            raise InputError(f"{path} is not a YAML config: {error}") from error

    @property
    def folder(self) -> Path:
        """Where relative paths start."""
        return self.path.parent if self.path else Path()

    def error(self, place: Place, message: str) -> InputError:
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
            elif isinstance(node, yaml.SequenceNode) and isinstance(step, int):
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


def _syntax_message(path: Path, error: yaml.MarkedYAMLError) -> str:
    mark = error.problem_mark or error.context_mark
    message = f"{path}, line {mark.line + 1 if mark else 1}: {error.problem}"
    if error.context is None:
        return f"{message}."
    began = f" that began in line {error.context_mark.line + 1}" if error.context_mark else ""
    return f"{message}, {error.context}{began}. Check brackets and quotes, and indent with spaces."


def _plain(value: Any) -> Any:
    """`value` in the types of JSON, in which a manifest can record it."""
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, PathLike):
        return fspath(value)
    if value is None or isinstance(value, str | int | float):
        return value
    raise InputError(f"A config holds names, numbers, lists and mappings, not {value!r}.")
