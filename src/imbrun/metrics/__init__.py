"""Predictions to counts (`counts`, once a trial) and counts to scores (`scores`, per report)."""
