from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from imbrun import InputError


def test_every_kind_of_column(read):
    frame = pd.DataFrame(
        {
            "count": pd.array([1, None, 3, 3], dtype="Int8"),
            "half": np.float32([0.5, -0.0, np.nan, 2]),
            "price": [Decimal("1.10"), None, Decimal("2.25"), Decimal("0.10")],
            "flag": [True, False, None, True],
            "code": pd.Categorical([10, 20, 10, 30]),
            "day": [date(2020, 1, 2), date(2020, 1, 1)] * 2,
            "tags": [[1], [], [2, 3], None],
            "sick": [False, True, False, False],
        },
        index=[5, 3, 3, 0],
    )
    frame.to_parquet("a.parquet")
    data = read(path="a.parquet")
    expected = [
        [1, 0.5, 1.1, 1, 0, 18263],
        [np.nan, 0, np.nan, 0, 1, 18262],
        [3, np.nan, 2.25, np.nan, 0, 18263],
        [3, 2, 0.1, 1, 2, 18262],
    ]
    np.testing.assert_array_equal(data.X, expected)
    assert [column.kind for column in data.columns] == ["number"] * 3 + ["category"] * 2 + ["date"]
    assert (data.target, data.classes) == ("sick", ("false", "true"))
    assert [n.choices for n in data.notes if n.key == "keep"] == [("__index_level_0__",), ("tags",)]


def test_groups_with_long_numbers_stay_apart(read):
    frame = pd.DataFrame({"who": 2**60 + np.arange(6) // 2, "x": 0.5, "y": [0, 1] * 3})
    frame.to_parquet("a.parquet")
    assert read(path="a.parquet", group="who").groups.tolist() == [0, 0, 1, 1, 2, 2]


def test_a_target_that_cannot_be_read_is_not_replaced_by_a_feature(read):
    pd.DataFrame({"label": [[0], [1]] * 5, "x": 0.5, "sex": [0, 1] * 5}).to_parquet("t.parquet")
    with pytest.raises(InputError, match="'label' holds neither numbers nor text"):
        read(path="t.parquet")
    assert read(path="t.parquet", target="sex").features == ("x",)
