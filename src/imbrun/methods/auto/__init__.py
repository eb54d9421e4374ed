"""`auto`: a pool of different models, and a decision rule for the metric."""
