"""Decision trees, all grown by one compiled grower."""
