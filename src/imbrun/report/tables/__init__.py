"""The table model, and one module for each kind of table."""
