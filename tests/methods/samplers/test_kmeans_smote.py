import numpy as np

from imbrun.methods import KMeansSMOTE


def test_dominated_clusters_get_rows_by_their_sparsity():
    # Mean distances of 1 and 3, squared for two features and divided by 2 rows each: 1 to 9.
    # The class has only half of the third cluster.
    own = [0, 1, 1000, 1003, 2000, 2001]
    others = [2002, 2003, *np.linspace(3000, 3001, 104)]
    X = np.column_stack([[*own, *others], np.zeros(112)])
    sampler = KMeansSMOTE(n_clusters=4, random_state=0)
    new = sampler.fit_resample(X, np.repeat([1, 0], [6, 106]))[0][112:, 0]
    assert (((new >= 0) & (new <= 1)).sum(), ((new >= 1000) & (new <= 1003)).sum()) == (10, 90)


def test_mini_batches_also_keep_new_rows_in_their_class(blobs):
    X, y = blobs(9000, 2000, features=100, apart=3)
    sampler = KMeansSMOTE(random_state=0)
    rows, labels = sampler.fit_resample(X, y)
    assert (len(labels), sampler.fallbacks_) == (18000, [])
    assert rows[len(y) :].mean(axis=1).min() > 2.5
