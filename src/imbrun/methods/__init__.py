"""Every method as a scikit-learn or imbalanced-learn estimator. Unlabelled rows have `y = -1`.

>>> from imbrun.methods import S2MAID
>>> S2MAID(n_estimators=10)
S2MAID(n_estimators=10)

A class is imported when it is first used. Editors and type checkers find it in `__init__.pyi`.
"""

from typing import Any

from imbrun.methods.registry import REGISTRY

_OURS = {
    registered.class_name: registered
    for by_name in REGISTRY.values()
    for registered in by_name.values()
    if registered.module.startswith(__name__)
}
__all__ = sorted(_OURS)


def __getattr__(name: str) -> Any:
    if name not in _OURS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _OURS[name].load()


def __dir__() -> list[str]:
    return __all__
