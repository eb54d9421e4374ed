"""scikit-learn classifiers that need a little help on small or unscaled data."""
