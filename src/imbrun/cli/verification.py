"""What `imbrun verify` found."""

from rich.text import Text

from imbrun.cli.terminal import console, grid
from imbrun.protocol.conditions import SHARES
from imbrun.report.writers.formats import one_line
from imbrun.study.record import axes_of, show
from imbrun.verification import Check, Verification


def show_verification(found: Verification) -> None:
    """Print each comparison, and then what they add up to."""
    out, checks = console(), found.checks
    shown = [
        axis
        for axis in axes_of([check.axes for check in checks])
        if axis in ("dataset", "method") or len({check.axes.get(axis) for check in checks}) > 1
    ]
    table = grid(*shown, "metric", "stored", "now", "")
    for check in checks:
        place = [show(check.axes.get(axis), percent=axis in SHARES) for axis in shown]
        texts = [
            *place,
            check.metric,
            f"{check.stored:.6f}",
            f"{check.measured:.6f}",
            _finding(check),
        ]
        style = None if check.agrees else "red"
        table.add_row(*(Text(one_line(text)) for text in texts), style=style)
    out.print(table)

    n_cells = len({str(check.axes) for check in checks})
    lines = [f"{n_cells:,} of {found.n_cells:,} cells were run again."]
    if found.differences:
        lines.append(
            f"The versions or the machine differ ({'; '.join(found.differences)}), so a mean may "
            "be off by its standard error."
        )
    lines += [
        f"{name} is not read or split as the manifest records." for name in found.changed_data
    ]
    n_wrong = sum(not check.agrees for check in checks)
    n_undecided = sum(check.undecided for check in checks)
    if n_wrong:
        lines.append(f"{n_wrong:,} of {len(checks):,} scores disagree.")
    elif n_undecided:
        lines.append(
            f"{n_undecided:,} of {len(checks):,} scores cannot be judged; the others agree."
        )
    elif found.agrees:
        lines.append(f"All {len(checks):,} scores agree{'' if found.differences else ' exactly'}.")
    out.print(one_line(" ".join(lines)), soft_wrap=not out.is_terminal)


def _finding(check: Check) -> str:
    if not check.agrees:
        return check.fault or "differs"
    return "no standard error to judge by" if check.undecided else "agrees"
