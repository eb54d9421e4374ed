import numpy as np
from sklearn.metrics import f1_score

from imbrun.methods import S2MAID


def test_learns_from_a_few_labels(blobs):
    X, y = blobs(400, 50)
    visible = np.where(np.arange(450) % 15 == 0, y, -1)
    rows, truth = blobs(400, 50, seed=1)
    assert f1_score(truth, S2MAID(random_state=0).fit(X, visible).predict(rows)) > 0.8


def test_only_unlabelled_rows_are_undersampled(blobs):
    X, y = blobs(300, 100, features=2, apart=0.7)
    visible = np.where(np.arange(400) % 2, y, -1)
    dropped = ~S2MAID(random_state=0).fit(X, visible).kept_
    assert dropped.any()
    assert (visible[dropped] == -1).all()


def test_takes_text_classes_and_more_than_two(blobs):
    X, y = blobs(40, 20, 10, apart=6)
    names = np.array(["b", "a", "c"], dtype=object)[y]
    visible = np.where(np.arange(70) % 3, -1, names)
    assert S2MAID(random_state=0).fit(X, visible).score(X, names) == 1
