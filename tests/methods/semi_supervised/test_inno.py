import numpy as np
import pytest

from imbrun.methods import INNO
from imbrun.methods.semi_supervised.inno import hand_out_labels


def hand_out_plainly(W, y, tolerance):
    y, open_classes = y.copy(), list(range(y.max() + 1))
    while open_classes:
        counts = np.bincount(y[y >= 0])
        c = min(open_classes, key=counts.__getitem__)
        if counts.max() - counts[c] <= tolerance:
            break
        own, other = W[:, y == c].max(axis=1), W[:, (y >= 0) & (y != c)].max(axis=1)
        offers = own * ((y < 0) & (other == 0))
        if offers.any():
            y[offers.argmax()] = c
        else:
            open_classes.remove(c)
    return y


@pytest.mark.parametrize("tolerance", [0, 3])
@pytest.mark.parametrize("sizes", [(200, 40), (200, 60, 30)])
@pytest.mark.parametrize("propagation", ["grf", "lgc"])
def test_equals_the_dense_formulas(blobs, sizes, tolerance, propagation):
    X, truth = blobs(*sizes, apart=1.2)
    y = np.where(np.arange(len(X)) % 10 == 0, truth, -1)
    model = INNO(tolerance=tolerance, propagation=propagation).fit(X, y)
    W = model.graph_.weights.toarray()
    grown = hand_out_plainly(W, y, tolerance)
    assert (grown != y).any()
    np.testing.assert_array_equal(
        hand_out_labels(model.graph_.weights, y, len(sizes), tolerance), grown
    )

    F, degrees, U = np.eye(len(sizes))[grown] * (grown >= 0)[:, None], W.sum(axis=1), grown < 0
    if propagation == "grf":
        F[U] = np.linalg.solve((1 + 1e-9) * np.diag(degrees[U]) - W[U][:, U], W[U] @ F)
    else:
        F = np.linalg.solve(np.eye(len(W)) - 0.99 * W / np.sqrt(np.outer(degrees, degrees)), F)
    np.testing.assert_allclose(model.label_scores_, F, atol=1e-7)


def test_a_component_without_a_label_takes_the_commonest_class():
    X = np.array([[0], [1], [2], [10], [11], [12], [500], [501], [502]], dtype=float)
    model = INNO(n_neighbors=2).fit(X, [0, -1, -1, 1, 1, -1, -1, -1, -1])
    assert model.predict([[1], [11], [501]]).tolist() == [0, 1, 1]
