"""A plan to the record that the store keeps of it."""

import platform
from importlib.metadata import version

import numpy as np
from llvmlite.binding import get_host_cpu_name

from imbrun import __version__
from imbrun.data.dataset import Dataset
from imbrun.methods.registry import NONE, ROLES, RegisteredClass, Role
from imbrun.protocol.conditions import SHARES
from imbrun.protocol.splits import FixedFolds, TimeSpans
from imbrun.study.grid import NamedMethod
from imbrun.study.method import THRESHOLD, Method, Step
from imbrun.study.plan import Plan
from imbrun.study.reading import reading
from imbrun.study.record import CellRecord, DataRecord, Record
from imbrun.study.splitting import split_lines
from imbrun.study.views.step_names import Steps, pipeline

#: The libraries whose versions can change a number.
NUMERIC_LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba")


def describe(plan: Plan, keys: list[str | None]) -> Record:
    """The record of a plan whose cells have these keys in the store."""
    config, claim = plan.config, plan.claim
    views = [*plan.tables, *plan.figures, *([claim] if claim else [])]
    metrics = [*config.metrics, *(metric for view in views for metric in view.metric or [])]
    variants: dict[str, list[NamedMethod]] = {}
    for variant in plan.variants:
        variants.setdefault(variant.name, []).append(variant)
    # The usual scaler goes without saying, unless some method does without it.
    usual = all(str(variant.method.scaler) == "minmax" for variant in plan.variants)
    roles = [role for role in ROLES if role != "scaler" or not usual]
    steps = {name: _steps(own, roles) for name, own in variants.items()}
    return Record(
        name=config.name,
        quick=plan.quick,
        leaky=any(cell.leaky for cell in plan.cells),
        repeats=max(plan.repeats.values()),
        config=config.model_dump(mode="json", exclude_none=True),
        versions={
            "imbrun": __version__,
            "python": platform.python_version(),
            "platform": " ".join(
                [platform.system(), platform.machine(), *platform.libc_ver()]
            ).strip(),
            # Numeric code rounds differently on each kind.
            "processor": get_host_cpu_name(),
        }
        | {library: version(library) for library in NUMERIC_LIBRARIES}
        | _optional_versions(plan),
        datasets=[_data_record(plan, name, found) for name, found in plan.datasets.items()],
        methods={name: pipeline(own) for name, own in steps.items()},
        steps=steps,
        reconstructed=[
            name for name, own in variants.items() if _is_reconstructed([v.method for v in own])
        ],
        axes=plan.axes,
        percent_axes=[*SHARES, *plan.percent_axes],
        metrics=list({metric.label: metric for metric in metrics}.values()),
        tables=plan.tables,
        figures=plan.figures,
        cells=[CellRecord(key=key, axes=c.axes) for key, c in zip(keys, plan.cells, strict=True)],
        published=plan.published,
        verdict=claim,
        against_paper=plan.against_paper,
    )


def _optional_versions(plan: Plan) -> dict[str, str]:
    """The version of each optional library that the study's methods use."""
    steps = {step for variant in plan.variants for step in variant.method.steps}
    entries = [part.entry for step in steps for part in step.parts()]
    used = {e.library: e for e in entries if isinstance(e, RegisteredClass) and e.library}
    return {library: str(used[library].library_version()) for library in sorted(used)}


def _steps(variants: list[NamedMethod], roles: list[Role]) -> Steps:
    """The choices for each step behind one name, by their place on the step's axis."""
    steps: Steps = {}
    for role in roles:
        choices: dict[str, list[Method]] = {}
        for variant in variants:
            choices.setdefault(str(variant.axes.get(role, "")), []).append(variant.method)
        steps[role] = {label: _step(role, label, own) for label, own in choices.items()}
    return steps


def _step(role: Role, label: str, methods: list[Method]) -> str:
    """One choice, with the parameters that no sweep changes."""
    if label.endswith(")"):  # It has them already, to tell it from another choice.
        return label
    if not (step := getattr(methods[0], role)):
        return NONE
    settings = []
    for method in methods:
        params = dict(getattr(method, role).params)
        if role == "classifier" and method.threshold is not None:
            params[THRESHOLD] = method.threshold
        settings.append([f"{name}={value}" for name, value in params.items()])
    shared = [text for text in settings[0] if all(text in own for own in settings)]
    return f"{step.name}({', '.join(shared)})" if shared else str(step.name)


def _is_reconstructed(methods: list[Method]) -> bool:
    parts = {str(part): part for m in methods for step in m.steps for part in step.parts()}
    return any(part.ask(_says_reconstructed) for part in parts.values())


def _says_reconstructed(step: Step) -> bool:
    return bool(getattr(step.build(seed=0), "reconstructed", False))


def _hashes(dataset: Dataset) -> tuple[str, str]:
    """Of the rows, and of the rows with their classes. Sums do not depend on the rows' order."""
    odd = np.random.default_rng(0).integers(2**63, size=dataset.X.shape[1] + 1, dtype=np.uint64) | 1
    rows = dataset.X.view(np.uint64) @ odd[1:]
    for _ in range(2):
        rows = (rows ^ rows >> 32) * odd[0]
    return f"{rows.sum():016x}", f"{rows @ (2 * dataset.y + 3).astype(np.uint64):016x}"


def _data_record(plan: Plan, name: str, dataset: Dataset | str) -> DataRecord:
    if isinstance(dataset, str):
        return DataRecord(name=name, unavailable=dataset, repeats=plan.repeats[name])
    values_hash, labels_hash = _hashes(dataset)
    split = plan.splits[name]
    lines = reading(dataset) + split_lines(dataset, split)
    return DataRecord(
        name=name,
        sha256=dataset.content_digest,
        values_hash=values_hash,
        labels_hash=labels_hash,
        source=dataset.source,
        citation=dataset.citation,
        rows=len(dataset.y),
        features=len(dataset.features),
        categorical=[dataset.features[j] for j in np.flatnonzero(dataset.categorical)],
        holes=dataset.n_missing,
        target=dataset.target,
        classes=list(zip(dataset.classes, dataset.class_counts, strict=True)),
        groups=None if dataset.groups is None else len(np.unique(dataset.groups)),
        folds=split.n_folds,
        repeats=plan.repeats[name],
        fixed_folds=isinstance(split, FixedFolds),
        untested=0.0 if dataset.folds is None else float(np.mean(dataset.folds < 0)),
        test_file=dataset.test_file,
        spans=split if isinstance(split, TimeSpans) else None,
        notes=[f"{topic}: {text}" for topic, text in lines],
        caveats=list(dataset.caveats),
    )
