"""Tables and the page as files, and the folder that they go in."""
