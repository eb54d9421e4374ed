import pytest

import imbrun
from imbrun.study.plan import make_plan

MANY = list(range(2, 202))


def cart(kind):
    names = ("max_depth", "min_samples_split", "min_samples_leaf", "max_leaf_nodes")
    return {"name": "cart"} | {name: {kind: MANY} for name in names}


def steps(kind):
    return {
        "sampler": {"name": "smote", "k_neighbors": {kind: MANY}},
        "classifier": {"name": "knn", "n_neighbors": {kind: MANY}},
    }


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"classifier": cart("sweep")}, "1,600,000,000 methods"),
        ({"classifier": cart("tune")}, "1,600,000,000 tuning candidates"),
        (steps("sweep"), "40,000 methods"),
        (steps("tune"), "40,000 tuning candidates"),
        (
            {key: [n / 1000 for n in MANY] for key in ("label_ratio", "missing_rate", "pollution")},
            "8,000,000 cells",
        ),
        ({"protocol": {"repeats": 10**12}}, "10,000,000,000,000 trials"),
    ],
)
def test_a_study_that_could_never_finish_is_refused_before_it_is_built(config, message):
    with pytest.raises(imbrun.InputError, match=f"{message}, and the limit is"):
        make_plan({"dataset": "wine", "classifier": "cart"} | config)
