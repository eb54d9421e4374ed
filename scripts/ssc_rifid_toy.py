"""Figures 2 and 3 of the SSC-RIFID study: FID, IFID and RIFID on toy data with outliers.

The paper does not give its toy data. Ours are two Gaussian classes in three dimensions, with
outliers in the smaller. Usage: python scripts/ssc_rifid_toy.py [FOLDER]
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from imbrun.arrays import Floats, Ints
from imbrun.methods import FID, IFID, RIFID, SelfTraining
from imbrun.report.figures.render import COLOURS, STYLE, figure_files
from imbrun.report.writers.folder import Caption
from imbrun.report.writers.latex_figure import latex_figure

MAJORITY, MINORITY, OUTLIERS, DRAWS = 200, 36, 2, 100
SAMPLERS = {"FID": FID, "IFID†": IFID, "RIFID": RIFID}
BLUE, ORANGE, GREEN, RED, PURPLE = COLOURS[:5]
DATA = (
    f"Toy data: {MAJORITY} and {MINORITY} rows of unit variance, 2 apart in each dimension, and "
    f"{OUTLIERS} minority outliers at 5 deviations. † Reconstructed."
)


def toy(rng: np.random.Generator) -> tuple[Floats, Ints]:
    """The majority, then the minority, then its outliers."""
    y = np.repeat([0, 1], [MAJORITY, MINORITY + OUTLIERS])
    noise = rng.normal(size=(len(y), 3))
    noise[-OUTLIERS:] = 5 * rng.choice([-1, 1], (OUTLIERS, 3))
    return noise + 2 * y[:, None], y


def self_train(X: Floats, y: Ints, sampler: Any, seed: int) -> tuple[Ints, Ints]:
    """The half of the rows that lose their label, and those of them that get a wrong one.

    The paper samples before it hides labels. Here the sampler sees only the labelled half.
    """
    rng = np.random.default_rng(seed)
    hidden = np.concatenate([rng.permutation(np.flatnonzero(y == c))[::2] for c in (0, 1)])
    rows, labels = sampler().fit_resample(np.delete(X, hidden, axis=0), np.delete(y, hidden))
    model = SelfTraining().fit(np.vstack([rows, X[hidden]]), np.append(labels, [-1] * len(hidden)))
    return hidden, hidden[model.transduction_[len(rows) :] != y[hidden]]


def draw(panels: dict[str, dict[str, Floats]]) -> Figure:
    """Four views with the same axes, each of some named groups of rows."""
    looks = {
        "majority": (BLUE, "o", 7),
        "minority": (GREEN, "^", 14),
        "outliers": (PURPLE, "D", 30),
        "new rows": (ORANGE, "s", 7),
        "unlabelled, labelled rightly": ("0.6", ".", 14),
        "unlabelled, labelled wrongly": (RED, "X", 40),
    }
    figure, handles = Figure(figsize=(6, 6.2), dpi=200, layout="constrained"), {}
    FigureCanvasAgg(figure)
    for at, (name, groups) in enumerate(panels.items(), 1):
        plot: Any = figure.add_subplot(2, 2, at, projection="3d", title=name, computed_zorder=False)
        for group, rows in groups.items():
            colour, marker, size = looks[group]
            handles[group] = plot.scatter(
                *rows.T, c=colour, marker=marker, s=size, depthshade=False
            )
        for axis in "xyz":
            plot.set(**{f"{axis}lim": (-4, 8), f"{axis}ticks": (-4, 0, 4, 8)})
            getattr(plot, f"{axis}axis").pane.set_visible(False)
        plot.view_init(elev=18, azim=-55)
    figure.legend(handles.values(), handles, loc="outside lower center", ncols=3, frameon=False)
    return figure


def main(folder: Path) -> None:
    """Draw the first toy set, and count errors over many, so that one draw cannot mislead."""
    sets = [toy(np.random.default_rng(seed)) for seed in range(DRAWS)]
    X, y = sets[0]
    given = {"majority": X[:MAJORITY], "minority": X[MAJORITY:-OUTLIERS], "outliers": X[-OUTLIERS:]}
    sampled, labelled, errors = {"The data": given}, {"The data": given}, []
    for name, sampler in SAMPLERS.items():
        sampled[name] = given | {"new rows": sampler().fit_resample(X, y)[0][len(X) :]}
        hidden, wrong = self_train(X, y, sampler, 0)
        known = np.isin(np.arange(len(y)), hidden, invert=True)
        labelled[f"SSC-{name}: {len(wrong)} of {len(hidden)} wrong"] = {
            "majority": X[known & (y == 0)],
            "minority": X[known & (y == 1)],
            "unlabelled, labelled rightly": X[np.setdiff1d(hidden, wrong)],
            "unlabelled, labelled wrongly": X[wrong],
        }
        counts = [len(self_train(*rows, sampler, seed)[1]) for seed, rows in enumerate(sets)]
        errors.append(f"{name} {np.mean(counts):.1f} ± {np.std(counts, ddof=1):.1f}")

    counted = f"Wrong labels over {DRAWS} such sets, mean ± sd: {', '.join(errors)}."
    folder.mkdir(parents=True, exist_ok=True)
    for stem, title, caption, panels in (
        ("figure2", "Figure 2. The new rows", "Each method balances the classes.", sampled),
        ("figure3", "Figure 3. Self-training with logistic regression", counted, labelled),
    ):
        with rc_context(STYLE):
            for ending, content in figure_files(draw(panels)).items():
                (folder / f"{stem}.{ending}").write_bytes(content)
        latex = latex_figure(stem, Caption(title=title, notes=[DATA, caption]))
        (folder / f"{stem}.tex").write_text(latex, encoding="utf-8")
    print(counted)


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "results/ssc_rifid/figures"))
