"""The clusterings that samplers use."""
