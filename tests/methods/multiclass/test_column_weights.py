import numpy as np
import pytest
from scipy.optimize import LinearConstraint, minimize

from imbrun.methods.multiclass import codes
from imbrun.methods.multiclass.column_weights import learn_column_weights
from imbrun.methods.multiclass.layer import distances

Y, OVA = np.repeat([0, 1, 2], [6, 3, 1]), codes.one_against_all(3)


def test_worked_examples():
    outputs = OVA[Y].astype(float)
    assert learn_column_weights(outputs, Y, OVA).tolist() == [0.5, 0.5, 0.5]
    outputs[0], outputs[9] = [1, 1, -1], [-1, 1, 1]
    weights = learn_column_weights(outputs, Y, OVA)
    assert weights.tolist() == [1, 0, 1]
    assert distances(outputs[9:], OVA, weights).argmin() == 2
    assert distances(outputs[9:], OVA, np.ones(3)).argmin() == 1


def test_useless_columns_get_equal_weights():
    assert learn_column_weights(-1.0 * OVA[Y], Y, OVA).tolist() == [1, 1, 1]


@pytest.mark.parametrize(("seed", "C"), [(0, 1), (1, 1), (2, 0.05), (3, 20)])
def test_equals_the_problem_solved_with_a_slack_for_each_row(seed, C):
    rng = np.random.default_rng(seed)
    y, code = np.repeat(range(4), [12, 8, 4, 2]), codes.sparse(4, rng)[:, ::2]
    outputs = np.where(code[y] + rng.normal(size=code[y].shape) > 0, 1.0, -1.0)
    misses, n = (1 - outputs[:, None] * code) / 2, code.shape[1]
    margins = [
        np.append(misses[i, k] - misses[i, own], np.arange(len(y)) == i)
        for i, own in enumerate(y)
        for k in {0, 1, 2, 3} - {own}
    ]
    prices = C * 12 / np.bincount(y)[y]
    direct = minimize(
        lambda x: (x[:n] @ x[:n] / 2 + prices @ x[n:], np.append(x[:n], prices)),
        np.ones(n + len(y)),
        jac=True,
        method="SLSQP",
        bounds=[(0, None)] * (n + len(y)),
        constraints=LinearConstraint(margins, 1),
        options={"ftol": 1e-12, "maxiter": 500},
    )
    assert learn_column_weights(outputs, y, code, C) == pytest.approx(direct.x[:n], abs=2e-3)
