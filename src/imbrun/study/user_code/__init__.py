"""Finding, loading and following the classes that a user's config names."""
