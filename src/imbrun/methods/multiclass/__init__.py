"""Methods that break a problem of many classes into two-class tasks, by a code matrix."""
