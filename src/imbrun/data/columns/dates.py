"""A column of dates and times as days since 1970, under each order that it can be read in."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from imbrun.arrays import Floats
from imbrun.data.columns.cells import is_missing
from imbrun.data.columns.numbers import with_fewest_strays
from imbrun.data.sheet import Texts, distinct, texts

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "day first", "month first", "year first"

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DAY = (
    r"\d{1,4}[-/.年] ?\d\d?[-/.月] ?\d{1,4}[.日]?|\d{4}[-/]\d\d|\d\d?/\d{4}"
    rf"|(?:\d{{1,4}}(?:st|nd|rd|th)?[-/. ]*)?{_MONTH}[-/., ]*(?:\d\d?(?:st|nd|rd|th)?[-/, ]+)?\d+"
)
_MOMENT = (
    rf"(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?P<day>{_DAY})?(?:(?:^|[ T,:]+)"
    r"(?P<hour>\d{1,3}):(?P<minute>[0-5]\d)(?::(?P<second>[0-6]\d(?:\.\d+)?))? ?"
    r"(?P<half>[ap]m)? ?(?:Z|UTC|GMT)?(?:(?P<sign>[+-])(?P<zone>\d\d):?(?P<zone_minute>\d\d)?)?)?$"
)
_CLEAR = ["%Y %m %d", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%Y %m", "%m %Y", "%b %Y"]
_IN_DOUBT = {DAY_FIRST: "%d %m %Y", MONTH_FIRST: "%m %d %Y"}
#: Years of two digits run from 1935 to 2034.
_FIRST_OLD_YEAR = "35"
#: The letters of Java's date formats, which ARFF uses.
_JAVA = {"yyyy": "Y", "yy": "y", "MMMM": "B", "MMM": "b", "EEEE": "A", "E": "a", "M": "m"}
_JAVA |= dict(zip("ydDHhmsSaZXz", "YdjHIMSfpzzZ", strict=True))


def looks_like_date(cell: str) -> bool:
    """Whether a cell has the shape of a date or a time, and not that of a version, 1.2.10."""
    return bool(cell and re.match(_MOMENT, cell) and not re.fullmatch(r"\d(\.\d\d?){2}", cell))


def may_be_dates(column: Texts) -> bool:
    """Whether most of the first different cells have that shape."""
    top = [cell for cell in column.unique()[:50].to_pylist() if not is_missing(cell)]
    return 2 * sum(map(looks_like_date, top)) > len(top)


def date_readings(column: Texts, java_format: str = "") -> dict[str, Floats]:
    """The days by the order of day and month, or under "" if that makes no difference.

    A cell that is no date is infinite. Only the orders that leave the fewest such are given.
    """
    cells, places = distinct(column)
    absent = np.array(list(map(is_missing, cells)))
    readings = {"": _days(cells, [_strptime(java_format)])} if java_format else _readings(cells)
    readings = {
        order: np.where(absent, np.nan, np.nan_to_num(days, nan=np.inf).round(9))[places]
        for order, days in readings.items()
    }
    return with_fewest_strays(readings)


def date_text(days: float) -> str:
    """A moment as a date, with its time of day if it has one.

    >>> date_text(19808), date_text(19808.5)
    ('2024-03-26', '2024-03-26 12:00:00')
    """
    moment = np.datetime64(round(days * 86_400), "s")
    return str(moment).replace("T", " ").removesuffix(" 00:00:00")


def _readings(cells: list[str]) -> dict[str, Floats]:
    parts = pc.extract_regex(texts(cells), _MOMENT)

    def part(name: str) -> Texts:
        return pc.struct_field(parts, name).fill_null("?" if name == "day" else "")

    def number(name: str) -> Floats:
        return pc.utf8_lpad(part(name), 1, "0").cast("float64").to_numpy()

    half, hours = pc.utf8_lower(part("half")).to_numpy(), number("hour")
    hours = np.where(half == "", hours, hours % 12 + 12 * (half == "pm"))
    offset = np.where(part("sign").to_numpy() == "-", -1, 1)
    offset = offset * (60 * number("zone") + number("zone_minute"))
    time = (60 * (60 * hours + number("minute") - offset) + number("second")) / 86_400

    days, places = distinct(part("day"))
    cells = list(map(_fields, days))
    readings = {order: _days(cells, [*_CLEAR, _IN_DOUBT[order]]) for order in _IN_DOUBT}
    # In 21-03-26 the year may also come first, which shows as a far shorter span of dates.
    if re.fullmatch(r"(\d\d[-/]){2}\d\d", max(days, key=len)):
        year_first = _days([re.sub(r"[-/]", " ", day) for day in days], ["%y %m %d"])
        if all(2 * _span(year_first) < _span(found) for found in readings.values()):
            readings[YEAR_FIRST] = year_first
    if len(readings) == 2 and np.array_equal(readings[DAY_FIRST], readings[MONTH_FIRST], True):
        readings = {"": readings[DAY_FIRST]}
    return {order: found[places] + time for order, found in readings.items()}


def _fields(day: str) -> str:
    """Digits and the first letters of months, between spaces. A time alone is one of day 0.

    >>> _fields("3rd March, 2021"), _fields("26/06/45")
    ('3 Mar 2021', '26 06 1945')
    """
    fields = re.findall(rf"(?i)\d+|(?={_MONTH})...", day or "1970-01-01")
    if len(fields) == 3 and len(fields[0]) < 4 and len(fields[2]) == 2:
        fields[2] = ("20" if fields[2] < _FIRST_OLD_YEAR else "19") + fields[2]
    return " ".join(fields)


def _span(days: Floats) -> float:
    """The days from the first date to the last; infinite if many cells are no dates."""
    found = days[~np.isnan(days)]
    return float(np.ptp(found)) if len(found) > max(1, len(days) - 3) else np.inf


def _days(cells: list[str], formats: list[str]) -> Floats:
    """Each cell by the first format that fits it, or else NaN."""
    days, given = np.full(len(cells), np.nan), np.array(cells, object)
    for fitting in formats:
        if (left := np.isnan(days)).any():
            with suppress(ValueError, re.error):  # A file may declare a senseless format.
                found = pd.to_datetime(given[left], format=fitting, errors="coerce", utc=True)
                days[left] = (found - pd.Timestamp(0, tz="UTC", unit="s")) / pd.Timedelta(days=1)
    return days


def _strptime(java_format: str) -> str:
    """The same format in Python's codes.

    >>> _strptime("dd/MM/yyyy'T'HH:mm")
    '%d/%m/%YT%H:%M'
    """

    def code(found: re.Match[str]) -> str:
        letter = _JAVA.get(found[0]) or _JAVA.get(found[0][0])
        return f"%{letter}" if letter else found[0].strip("'").replace("%", "%%")

    return re.sub(r"'[^']*'|([A-Za-z])\1*|%", code, java_format)
