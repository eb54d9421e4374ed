import imblearn.over_sampling

from imbrun.methods import BorderlineSMOTE


def test_seeds_are_the_rows_that_imbalanced_learn_finds_in_danger(blobs, pairs):
    X, y = blobs(300, 80, apart=0.8)
    theirs = imblearn.over_sampling.BorderlineSMOTE()
    theirs.fit_resample(X, y)
    seeds = set(pairs(BorderlineSMOTE(), X, y, 5000)[0] + 300)
    assert seeds == set(theirs.in_danger_indices[1])
    assert 10 < len(seeds) < 70
