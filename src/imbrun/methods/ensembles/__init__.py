"""Ensembles whose members each learn from a balanced part of the rows."""
