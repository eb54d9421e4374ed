"""The tables and figures that a config asks for, which together are its views, and its claim."""
