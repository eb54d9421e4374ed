"""The signs that stand after a name or a number, each of which a note explains."""

#: After a score.
INCOMPLETE, LEAK_MARK, BETTER, WORSE = "*", "§", "↑", "↓"
#: After the name of a method, and of a data set.
RECONSTRUCTED, CAVEAT = "†", "‡"
