"""Boosted ensembles."""
