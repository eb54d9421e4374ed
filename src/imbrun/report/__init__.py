"""Stored trials to the summary and the tables. Nothing here fits a model."""
