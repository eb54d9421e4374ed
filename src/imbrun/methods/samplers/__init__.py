"""Samplers: they add or remove labelled rows, as imbalanced-learn's do."""
