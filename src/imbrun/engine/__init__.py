"""Running trials, and spreading them over workers."""
