"""Which methods will be slow on which data sets, as far as is known before any trial runs."""

from collections.abc import Iterator

import numpy as np

from imbrun.arrays import Floats
from imbrun.engine.dispatch.schedule import Schedule
from imbrun.engine.work import Task
from imbrun.methods.growth import cost_of_fit, speed_up
from imbrun.study.method import Step

#: A step is slow if one fit takes the first time, and the fits of one cell together the second.
_SLOW_FIT_SECONDS, _SLOW_CELL_SECONDS = 10, 180


def slow_notices(schedule: Schedule) -> list[str]:
    """A sentence for each step and data set whose trials will take minutes, the slowest first."""
    found = []
    for key, task in schedule.work.tasks.items():
        least = max(_SLOW_FIT_SECONDS, _SLOW_CELL_SECONDS / schedule.n_pending[key])
        for step, sizes in _sizes_by_step(task):
            estimator_class = step.entry.load()
            cost = cost_of_fit(estimator_class, sizes)
            if cost is None or cost.seconds < least:
                continue
            # Only now is it worth a look at the rows.
            cost = cost._replace(seconds=cost.seconds / speed_up(estimator_class, task.dataset.X))
            if cost.seconds >= least:
                found.append((cost, sizes[cost.size], step.role, step.name, task.dataset.name))
    notices: dict[tuple[str, ...], str] = {}
    for cost, count, role, name, dataset in sorted(found, reverse=True):
        notices.setdefault(
            (role, name, dataset),
            f"The {role} {name} will be slow on {dataset}: its time is at least quadratic in the "
            f"{cost.size}, and with the {count:,} that it will get, each fit may take "
            f"{_duration(cost.seconds)}.",
        )
    return list(notices.values())


def _sizes_by_step(task: Task) -> Iterator[tuple[Step, dict[str, int]]]:
    """The steps that have work to do, each with the size of the table that it will get."""
    from imbrun.methods.abilities import abilities  # This imports scikit-learn.

    data, method = task.dataset, task.method
    levels = {level.key: level.value for level in task.levels}
    training_share = 1 - task.split.test_share
    n_rows = training_share * len(data.y)
    labelled = training_share * np.array(data.class_counts) * float(levels.get("label_ratio", 1))
    labelled = np.minimum(labelled, float(levels.get("labels_per_class", np.inf)))
    n_unlabelled = n_rows - labelled.sum()

    def sizes(classes: Floats, n_more: float = 0) -> dict[str, int]:
        return {
            "rows": round(classes.sum() + n_more),
            "minority rows": round(np.sort(classes)[:-1].max(initial=0)),
            "features": data.encoded_size // len(data.y),
            "classes": len(classes),
        }

    if method.imputer and (data.n_missing or "missing_rate" in levels):
        yield method.imputer, sizes(labelled, n_unlabelled)
    if method.scaler:
        yield method.scaler, sizes(labelled, n_unlabelled)
    if method.sampler:
        yield method.sampler, sizes(labelled)
        labelled = _sampled(labelled, method.sampler)
    if method.semi_supervised:
        yield method.semi_supervised, sizes(labelled, n_unlabelled)
    elif not abilities(method.classifier.build(seed=0)).unlabelled:
        n_unlabelled = 0
    yield method.classifier, sizes(labelled, n_unlabelled)


def _sampled(classes: Floats, step: Step) -> Floats:
    """The sizes of the classes after a sampler, or as they are if its amounts are not plain."""
    from imbrun.methods.samplers.amounts import Oversampling, Undersampling

    sampler = step.build(seed=0)
    if getattr(sampler, "sampling_strategy", None) != "auto":
        return classes
    if isinstance(sampler, Undersampling):
        return np.minimum(classes, classes.min() / sampler.ratio)
    if isinstance(sampler, Oversampling) and sampler.percentage is None:
        return np.maximum(classes, classes.max() * (sampler.ratio or 1))
    return classes


def _duration(seconds: float) -> str:
    """A time to one digit, as more would claim too much.

    >>> _duration(47), _duration(1400), _duration(9000), _duration(1e7)
    ('50 seconds', '20 minutes', '2 hours', '100 days')
    """
    units = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86400}
    unit = [name for name, length in units.items() if seconds >= 1.5 * length][-1]
    return f"{float(f'{seconds / units[unit]:.1g}'):,.0f} {unit}"
