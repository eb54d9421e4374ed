"""What tables and figures call the values on an axis."""

from collections.abc import Collection, Mapping, Sequence

from imbrun.protocol.conditions import CONDITIONS
from imbrun.report.cells import CellResult
from imbrun.report.marks import CAVEAT, RECONSTRUCTED
from imbrun.study.record import LEAK, NAMING, Record, Value, is_leaky, show
from imbrun.study.views.specs import BAND, View
from imbrun.study.views.step_names import STEPS
from imbrun.words import some

#: A place in a table or figure: a value on each of some axes, or None where a cell is not on one.
AxisValues = tuple[Value | None, ...]

_PLAIN = {key: condition.neutral for key, condition in CONDITIONS.items()}
_PHRASES = {key: c.phrase for key, c in CONDITIONS.items()} | dict.fromkeys(NAMING, "{}")
_PHRASES[BAND] = "ratio {}"
#: The values that would read badly in the phrase of their axis.
_OWN_PHRASES = {
    ("labels_per_class", "1"): "1 label per class",
    ("labels_per_class", "all"): "all labels",
    ("imbalance", "none"): "original imbalance",
    ("rows", "train"): "whole test rows",
    ("rows", "all"): "incomplete test rows",
    (BAND, "all"): "all ratios",
}


class Labels:
    """The words for one view of a study."""

    def __init__(self, record: Record, view: View) -> None:
        self._record, self._view = record, view
        #: Then all conditions but one are neutral in a cell, and naming them would bury that one.
        self._one_at_a_time = record.config.get("conditions") == "one_at_a_time"
        self.metrics = {metric.label: metric for metric in view.metric or []}
        self._marks = {("method", name): RECONSTRUCTED for name in record.reconstructed}
        self._marks |= {("dataset", data.name): CAVEAT for data in record.datasets if data.caveats}

    def label(self, axis: str, value: Value | None) -> str:
        """A value, for a reader who knows its axis."""
        if axis == "metric":
            return self.metrics[str(value)].title
        if axis == LEAK:
            return "leaky" if value == "true" else "leak-free"
        text = show(value, percent=axis in self._record.percent_axes)
        return text + self._marks.get((axis, text), "")

    def phrase(self, axes: Sequence[str], place: AxisValues) -> str:
        """Values that speak for themselves, such as `wine, 20% missing`."""
        values = {axis: v for axis, v in zip(axes, place, strict=True) if v is not None}
        conditions = [axis for axis in values if axis in CONDITIONS]
        neutral = []
        if self._one_at_a_time and len(conditions) > 1:
            neutral = [axis for axis in conditions if values[axis] == _PLAIN[axis]]
        parts = []
        for axis, value in values.items():
            if axis not in neutral:
                parts.append(in_words(axis, self.label(axis, value)))
            elif neutral == conditions and axis == neutral[0]:
                parts.append("undamaged")
        return ", ".join(parts)

    def alone(self, axis: str, value: Value) -> str:
        """One value that speaks for itself, which the step `none` does only with its axis."""
        if axis in STEPS and value == "none":
            return self.setting(axis, value)
        return self.phrase([axis], (value,))

    def setting(self, axis: str, value: Value) -> str:
        """A value inside a sentence, such as `sampler none`."""
        if axis == "method":
            return str(value)
        return f"{axis_title(axis)} {self.label(axis, value)}"

    def limits(self, where: Mapping[str, list[Value]]) -> str:
        """Some values on each of some axes, such as `sigma 3, 5; classifier lda`."""
        return "; ".join(
            f"{axis_title(axis)} {some([self.label(axis, value) for value in values])}"
            for axis, values in where.items()
        )

    def title(self, placed: Sequence[str], results: list[CellResult]) -> str:
        """The view's own title, or else its metrics and what all its cells have in common."""
        parts = [metric.title for metric in self.metrics.values()]
        for axis in self._record.axes:
            values = {result.axes[axis] for result in results if axis in result.axes}
            is_chosen = axis in self._view.where and not self._one_at_a_time
            plain = values == {_PLAIN.get(axis)} and not is_chosen
            if len(values) == 1 and axis not in (*placed, LEAK) and not plain:
                parts.append(self.alone(axis, *values))
        title = self._view.title or ", ".join(parts)
        leaks = [is_leaky(result.axes) for result in results]
        if not any(leaks):
            return title
        return f"{title} (leaky)" if all(leaks) else f"{title} (partly leaky)"


def in_words(axis: str, label: str) -> str:
    """A value's label with the words that say its axis.

    >>> in_words("missing_rate", "20%"), in_words("labels_per_class", "1"), in_words("C", "10")
    ('20% missing', '1 label per class', 'C 10')
    """
    if (axis, label) in _OWN_PHRASES:
        return _OWN_PHRASES[axis, label]
    return _PHRASES[axis].format(label) if axis in _PHRASES else f"{axis} {label}"


def nested(places: Collection[AxisValues]) -> list[AxisValues]:
    """The places grouped by their first axis, then their second, each in the study's order."""
    orders = [
        {value: at for at, value in enumerate(dict.fromkeys(values))}
        for values in zip(*places, strict=True)
    ]
    return sorted(places, key=lambda place: list(map(dict.__getitem__, orders, place)))


def axis_title(axis: str) -> str:
    """An axis's name for readers."""
    return axis.replace(LEAK, "protocol").replace("dataset", "data set").replace("_", " ")
