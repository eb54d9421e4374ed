"""Classifiers from the libraries of the extra `boosting`, which only fitting imports."""
