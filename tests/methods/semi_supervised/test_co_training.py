import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

from imbrun.engine.fold import Fold, Problem
from imbrun.errors import InputError
from imbrun.methods import CoTraining
from imbrun.methods.base import NotApplicableError
from imbrun.protocol.seeds import Seeds
from imbrun.study.plan import make_plan


def test_follows_the_steps_of_the_paper(blobs):
    """Its Table 1, with its 3 positive and 9 negative rows, u = 75, k = 30, p = 1 and n = 3."""
    X, truth = blobs(450, 150, apart=1.2)
    y = np.where(np.arange(600) % 50, -1, truth)
    views = [[0, 1], [2, 3]]
    ours = CoTraining(estimator=GaussianNB(), views=views, random_state=0).fit(X, y)

    L = {row: y[row] for row in np.flatnonzero(y >= 0)}
    U = np.random.default_rng(0).permutation(np.flatnonzero(y < 0)).tolist()
    pool, U = U[:75], U[75:]

    def train(view):
        return GaussianNB().fit(X[list(L)][:, view], list(L.values()))

    for _ in range(30):
        for view, h in [(view, train(view)) for view in views]:
            for label in (1, 0, 0, 0):
                surest = h.predict_proba(X[pool][:, view])[:, label].argmax()
                L[pool.pop(surest)] = label
        pool, U = pool + U[:8], U[8:]
    product = np.prod([train(view).predict_proba(X[:, view]) for view in views], axis=0)
    np.testing.assert_allclose(
        ours.predict_proba(X), product / product.sum(axis=1, keepdims=True), atol=1e-6
    )


def test_a_rare_class_keeps_its_share_of_the_labels(blobs):
    X, y = blobs(1900, 100)
    y[np.arange(2000) % 50 > 0] = -1
    model = CoTraining(estimator=GaussianNB(), random_state=0).fit(X, y)
    assert model.estimators_[0].class_count_.tolist() == [38 + 228, 2 + 12]


def test_random_views_follow_the_seed_and_keep_a_category_whole(blobs):
    numbers, y = blobs(30, 30)
    X = np.column_stack([numbers, np.eye(3)[np.arange(60) % 3]])
    drawn = [CoTraining(random_state=seed).fit(X, y).views_ for seed in range(5)]
    for first, second in drawn:
        assert sorted([*first, *second]) == list(range(7))
        assert len({4, 5, 6} & set(first)) in (0, 3)
    assert len({tuple(first) for first, _ in drawn}) > 1


def test_views_go_by_the_names_of_a_frame(blobs):
    X, y = blobs(30, 30)
    frame = pd.DataFrame(X, columns=["age", "bmi", "pulse", "sugar"])
    model = CoTraining(views=[["sugar", "age"], [1]]).fit(frame, y)
    assert [view.tolist() for view in model.views_] == [[3, 0], [1]]
    with pytest.raises(ValueError, match=r"no feature 'puls'\. Did you mean 'pulse'"):
        CoTraining(views=[["age"], ["puls"]]).fit(frame, y)
    with pytest.raises(ValueError, match=r"no feature 4\. Count from 0 to 3"):
        CoTraining(views=[[0], [4]]).fit(X, y)


def test_equal_labels_do_not_force_the_majority_into_a_rare_class(blobs):
    X, truth = blobs(190, 10, apart=8)
    y = np.where(np.isin(np.arange(200), [0, 1, 190, 191]), truth, -1)
    assert CoTraining(estimator=GaussianNB(), random_state=0).fit(X, y).score(X, truth) == 1


def test_a_config_s_views_name_the_columns_of_the_file(save, blobs):
    X, y = blobs(30, 30, features=2)
    path = save(X, y, town=list("abc") * 20, height=X[:, 0] ** 2)

    def views_for(views):
        wrapper = {"name": "co_training", "views": views}
        plan = make_plan({"dataset": path, "classifier": "lda", "semi_supervised": wrapper})
        data = plan.datasets["data"]
        rows = np.where(np.array(data.features) == "x0", np.nan, data.X)
        fold = Fold(Problem(rows, rows[:0], data.categorical, Seeds(0, 0, 0)))
        _, classifier = fold.fit(plan.cells[0].method, data.y)
        return [view.tolist() for view in classifier.estimator.views_]

    # The empty x0 is left out, and the three towns come after the numbers.
    assert views_for([["x0", "height"], ["town", 1]]) == [[1], [0, 2, 3, 4]]
    with pytest.raises(NotApplicableError, match="no feature of a view has a value"):
        views_for([["x0"], ["town"]])
    with pytest.raises(InputError, match="Did you mean 'town'"):
        views_for([["x0"], ["towns"]])
    with pytest.raises(InputError, match="'views' parameter"):
        views_for([["x0", "town"]])
