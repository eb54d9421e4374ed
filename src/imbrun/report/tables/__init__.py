"""The table model, and the function that builds each kind of table."""
