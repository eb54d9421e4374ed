from pathlib import Path

import pytest

from imbrun.study.plan import make_plan


@pytest.fixture
def plan():
    """The plan of a config with these lines, and a data set and classifier if it names none."""

    def make(text):
        text += "" if "dataset:" in text else "\ndataset: haberman"
        text += "" if "classifier" in text else "\nclassifier: cart"
        Path("study.yaml").write_text(text, encoding="utf-8")
        return make_plan("study.yaml")

    return make
