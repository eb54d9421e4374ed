"""Classifiers that also learn from unlabelled rows, which have the label -1."""
