"""The tests and ranks behind marks, wins and diagrams."""
