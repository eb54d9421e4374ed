"""The protocol makes the problem. It may read true labels; a method never does."""
