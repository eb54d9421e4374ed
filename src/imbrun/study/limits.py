"""How large a study may be. Each limit is checked before what it counts is built."""

from imbrun.errors import InputError

LIMITS = {
    "methods": 10_000,
    "tuning candidates": 10_000,
    "cells": 200_000,
    "trials": 100_000_000,
}


def check_size(what: str, count: int) -> None:
    """Refuse a count above its limit."""
    if count > LIMITS[what]:
        raise InputError(
            f"this makes {count:,} {what}, and the limit is {LIMITS[what]:,}. Shorten a list, or "
            "divide the study."
        )
