"""The tables, figures and verdict that a config asks for."""
