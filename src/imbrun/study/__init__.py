"""Reading and checking a config, and expanding it into a plan."""
