"""The metrics. `table.py` lists them; the other modules hold their formulas."""
