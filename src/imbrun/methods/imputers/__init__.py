"""Imputers: they fill holes without labels, as scikit-learn's do."""
