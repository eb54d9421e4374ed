"""Which trials are due, and the processes that run them."""
