"""Imputers: they fill missing values without labels, as scikit-learn's do."""
