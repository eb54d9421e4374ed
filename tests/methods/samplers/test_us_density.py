from scipy.spatial.distance import cdist

from imbrun.methods import USDensity


def test_follows_the_rule_row_by_row(blobs):
    X, y = blobs(260, 200, features=2, apart=0.8)
    kinds, kept = set(), []
    for row, order in enumerate(cdist(X, X).argsort()):
        near, wide = y[order[1:6]].sum(), y[order[1:11]].sum()
        kind = "safe" if near == 0 else "noise" if near == 5 else "crowded" if wide > 5 else "edge"
        kinds |= {kind} if y[row] == 0 else set()
        if y[row] == 1 or kind in ("safe", "edge"):
            kept.append(row)
    assert len(kinds) == 4
    assert USDensity().fit(X, y).sample_indices_.tolist() == kept


def test_a_class_is_never_erased():
    sampler = USDensity(k_neighbors=1, m_neighbors=1)
    _, y = sampler.fit_resample([[0], [1], [2], [10], [11]], [0, 1, 0, 1, 0])
    assert len(y) == 5
    assert sampler.fallbacks_ == ["a class that would have vanished was kept"]
