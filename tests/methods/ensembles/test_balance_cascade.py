import numpy as np

from imbrun.methods.ensembles.balance_cascade import BalanceCascade


def test_the_majority_shrinks_by_one_factor_to_its_hardest_rows(spy):
    X, y = np.arange(90)[:, None] / 100, np.repeat([0, 1], [80, 10])
    models = [
        BalanceCascade(estimator=spy, n_estimators=4, random_state=seed).fit(X, y)
        for seed in range(60)
    ]
    for i, left in enumerate([80, 40, 20, 10]):
        drawn = np.concatenate([model.estimators_[i].X_[:, 0] for model in models])
        np.testing.assert_array_equal(np.unique(drawn), X[80 - left :, 0])


def test_equally_easy_rows_are_dropped_at_random(spy):
    X, y = np.column_stack([np.zeros(220), np.arange(220)]), np.repeat([0, 1], [200, 20])
    last = BalanceCascade(estimator=spy, random_state=0).fit(X, y).estimators_[-1]
    assert 60 < last.X_[last.y_ == 0, 1].mean() < 140
