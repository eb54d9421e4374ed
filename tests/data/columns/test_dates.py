from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from imbrun import InputError

MOMENTS = [datetime(2021, 3, 26, 0, 5, 9) + timedelta(days=19 * i, hours=5 * i) for i in range(30)]


def days(moment):
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / 86_400


def dates(read, table, cells, **spec):
    data = read(table(";", d=cells, label=("ab" * 50)[: len(cells)]), **spec)
    assert data.columns[0].kind == "date"
    return data.X[:, 0]


@pytest.mark.parametrize(
    "style",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%y", "%m/%d/%y"),
        *("%d %b %Y", "%d-%b-%y", "%B %d, %Y", "%A, %d %B %Y", "%d%b%Y:%H:%M:%S", "%b-%Y"),
        *("%Y-%m", "%m/%Y", "%Y年%m月%d日", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S.250Z"),
        *("%m/%d/%Y %I:%M:%S %p", "%d.%m.%Y, %H:%M", "%Y-%m-%d %H:%M:%S-05:30"),
    ],
)
def test_each_way_to_write_a_date_gives_the_days_that_strptime_does(read, table, style):
    cells = [moment.strftime(style) for moment in MOMENTS]
    exact = style.replace("250Z", "%f%z").replace("-05:30", "%z")
    expected = [days(datetime.strptime(cell, exact)) for cell in cells]
    np.testing.assert_allclose(dates(read, table, cells), expected, rtol=0, atol=1e-8)


def test_a_time_of_day_is_a_share_of_the_day(read, table):
    found = dates(read, table, ["06:00", "12:00 AM", "6:00:00 pm", "NA"])
    np.testing.assert_array_equal(found, [0.25, 0, 0.75, np.nan])


def test_an_open_order_of_day_and_month_is_settled_by_the_config_or_another_column(read, table):
    cells = ["01/01/1970", "02/01/1970", "03/01/1970"]
    with pytest.raises(InputError, match=r"line 3: '02/01/1970' in column 'd'.*day_first: true"):
        dates(read, table, cells)
    assert dates(read, table, cells, day_first=True).tolist() == [0, 1, 2]
    assert dates(read, table, cells, day_first=False).tolist() == [0, 31, 59]
    assert read(table(d=cells, e=["01/13/1970"] * 3, label="aba")).X[1].tolist() == [31, 12]


@pytest.mark.parametrize("stray", ["soon", "31/02/2022", "03/26/2021"])
def test_a_stray_among_dates_is_an_error_with_its_line(read, table, stray):
    with pytest.raises(InputError, match=f"line 32: '{stray}' in column 'd' is not a date"):
        dates(read, table, [*(f"{moment:%d/%m/%Y}" for moment in MOMENTS), stray])


@pytest.mark.parametrize(
    "cells",
    [
        ["10-14", "15-19", "5-9"],
        ["1.2.10", "1.3.11", "2.1.12"],
        ["may", "jun"],
        ["2010-11", "2011-12", "2012-13"],
    ],
)
def test_what_only_resembles_dates_is_categories(read, table, cells):
    assert read(table(d=cells * 2, label="ab" * len(cells))).categorical.all()


@pytest.mark.parametrize("style", ["%y-%m-%d", "31/12/%y"])
def test_a_year_that_may_come_first_is_never_guessed(read, table, style):
    moments = MOMENTS if "%d" in style else [datetime(2001 + i, 12, 31) for i in range(24)]
    cells = [moment.strftime(style) for moment in moments]
    with pytest.raises(InputError, match="or the year first"):
        dates(read, table, cells)
    if "%d" not in style:
        assert dates(read, table, cells, day_first=True).tolist() == list(map(days, moments))


def test_years_of_two_digits_run_from_1935_to_2034(read, table):
    found = dates(read, table, ["26.06.35", "26.06.34", "0000-00-00"])
    expected = [days(datetime(1935, 6, 26)), days(datetime(2034, 6, 26)), np.nan]
    np.testing.assert_array_equal(found, expected)
