"""Stored trials to the summary, tables, figures and page. Nothing here fits a model."""
