"""Every method as a scikit-learn or imbalanced-learn estimator. Unlabelled rows have `y = -1`.

>>> from imbrun.methods import S2MAID
>>> S2MAID(n_estimators=10)
S2MAID(n_estimators=10)
"""

from typing import Any

from imbrun.methods.registry import REGISTRY

_OURS = {
    entry.class_name: entry
    for entries in REGISTRY.values()
    for entry in entries.values()
    if entry.module.startswith(__name__)
}
__all__ = sorted(_OURS)


def __getattr__(name: str) -> Any:
    if name not in _OURS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _OURS[name].load()


def __dir__() -> list[str]:
    return __all__
