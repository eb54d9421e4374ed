import re
import sqlite3
from contextlib import closing
from pathlib import Path

from imbrun.report.figures.kinds import CHARTS
from imbrun.report.outputs import rebuild
from imbrun.report.tables.kinds import TABLES
from imbrun.study.views.figures import FigureSpec
from imbrun.study.views.kinds import kinds_of
from imbrun.study.views.tables import TableSpec


def outputs(folder="out"):
    files = [
        *Path(folder).glob("*.csv"),
        Path(folder, "manifest.json"),
        Path(folder, "report.html"),
        *Path(folder).glob("tables/*"),
    ]
    return {path: path.read_bytes() for path in files}


def test_report_needs_the_store_alone(study, save, blobs):
    Path("p.csv").write_text("method,value\ncart,0.5")
    study(dataset=save(*blobs(30, 10)), published="p.csv")
    before = outputs()
    for path in (*before, Path("data.csv"), Path("p.csv")):
        path.unlink()
    rebuild(Path("out"))
    assert outputs() == before


def test_every_kind_that_a_config_can_name_is_built():
    assert kinds_of(TableSpec).keys() == TABLES.keys()
    assert kinds_of(FigureSpec).keys() == CHARTS.keys()


def test_a_store_of_version_0_2_0_gives_its_tables_and_figures_of_every_kind(root):
    with closing(sqlite3.connect("store.sqlite")) as db:
        db.executescript((root / "tests/stores/format_1_views.sql").read_text(encoding="utf-8"))
    report = rebuild(Path())
    then = {path.name: path.read_bytes() for path in root.glob("tests/stores/format_1_views/*")}
    assert len(then) == 7
    now = {path.name: path.read_bytes() for path in Path().glob("tables/*.csv")}
    assert {name: re.sub(rb".*,splits_won,.*\n", b"", text) for name, text in now.items()} == then
    figures = {path.stem for path in Path().glob("figures/*.png")}
    assert figures == {"line", "critical_difference", "distribution", "published"}
    assert "it wins 0 and loses 0 of 4 comparisons" in report.verdict[-1]
