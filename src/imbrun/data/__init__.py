"""The catalogue, downloads and file readers, which all end in one `Dataset`."""
