import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def loans():
    """Write a messy table of so many rows, and return it as pandas reads it."""

    def write(name="loans.csv", n=90, seed=0, classes=("paid", "default"), holes=True):
        rng = np.random.default_rng(seed)
        y = np.arange(n) % 3 == 0 if len(classes) == 2 else np.arange(n) % len(classes)
        days = pd.Timestamp("2024-01-13") + pd.to_timedelta(rng.integers(0, 300, n), "D")
        frame = pd.DataFrame(
            {
                "id": [f"L{seed}-{row}" for row in range(n)],
                "opened": days.strftime("%d/%m/%Y"),
                "amount": [f"${value:,.2f}" for value in rng.normal(3000 + 900 * y, 700)],
                " age": np.where(holes & (rng.random(n) < 0.1), np.nan, rng.normal(40 + 9 * y, 9)),
                "town": rng.choice(["Bern", "Oslo", "Rome"], n),
                "class": np.array(classes)[y.astype(int)],
            }
        )
        frame.round(3).to_csv(name, index=False)
        return pd.read_csv(name)

    return write
