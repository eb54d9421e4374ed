"""One method of a study, fitted to all its rows: `imbrun.fit`."""

import os
import sys
import warnings
from pathlib import Path

import numpy as np

from imbrun.data.dataset import Dataset
from imbrun.errors import InputError
from imbrun.methods.base import NotApplicableError
from imbrun.predicting.choice import Choice, chosen_dataset, chosen_method
from imbrun.predicting.model import Model, Recipe
from imbrun.runner import default_folder, warn_of_notes
from imbrun.study.document import Source
from imbrun.study.plan import make_plan
from imbrun.study.user_code.generators import generators_restored
from imbrun.study.user_code.imports import imports_restored
from imbrun.study.user_code.plugins import user_errors_explained


def fit(
    config: Source,
    method: str | None = None,
    dataset: str | None = None,
    *,
    results: str | os.PathLike[str] | None = None,
) -> Model:
    """Fit one method of a study, tuning included, to all the rows of a data set, undamaged.

    The rows of a `test` file are not among them, so the result is the model that was scored.

    Parameters
    ----------
    config : path or mapping
        A YAML file, or the same keys as a mapping. If it names code, that code runs.
    method : str, optional
        A name from the tables, such as `smote+knn` or, in a sweep, `knn(n_neighbors=3)`. The
        default is the stored best by the first metric, and a line on standard error says so.
    dataset : str, optional
        Its name, if the study has several.
    results : path, optional
        The results folder that knows the best method. The default is `results/NAME`.

    Returns
    -------
    Model
        A scikit-learn classifier. It takes a DataFrame with the file's own columns, returns the
        file's class names, and can be pickled.

    Raises
    ------
    InputError
        If the config or the data cannot be used, no best method is known, or the fit fails.
    """
    data, choice, seed = choose(config, method, dataset, None if results is None else Path(results))
    warn_of_notes(data.name, data)
    if choice.reason:
        print(f"Fitting {choice.name}. {choice.reason}", file=sys.stderr)
    model = fitted(data, choice, seed)
    for fallback in model.fallbacks_:
        warnings.warn(f"{choice.name}: {fallback}", stacklevel=2)
    return model


def choose(
    config: Source, method: str | None, dataset: str | None, results: Path | None
) -> tuple[Dataset, Choice, int]:
    """The rows to fit to, the method, and the study's seed."""
    with imports_restored(), generators_restored():
        plan = make_plan(config, skip_unavailable=True)
        name, data = chosen_dataset(plan, dataset)
        choice = chosen_method(plan, name, method, results or default_folder(plan))
    if data.test_file:
        data = data.take(np.arange(data.n_own_rows))
    return data, choice, plan.config.seed


def fitted(data: Dataset, choice: Choice, seed: int) -> Model:
    """The chosen method, fitted to these rows."""
    model = Model(Recipe.of(choice.name, choice.method, seed, data))
    with user_errors_explained(choice.name):
        try:
            return model.fit_coded(data.X, data.y, data.groups, data.copies)
        except NotApplicableError as error:
            raise InputError(
                f"{choice.name} cannot be fitted to {data.name}: {error}. Name another method."
            ) from error
