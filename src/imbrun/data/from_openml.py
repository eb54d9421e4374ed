"""Data sets from OpenML.

The `openml` client is asked only for the description. It is slow to import, sets no time-out and
deletes its cached copy on any error, so the data goes through our own download and cache.
"""

import json
import tempfile
import threading
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

from imbrun.data import downloads
from imbrun.data.readers import read_sheet
from imbrun.data.sheet import Sheet
from imbrun.paths import cache_folder


def openml_sheet(openml_id: int) -> tuple[str, Sheet]:
    """The name and the table of a data set, with its default target and ignored columns."""
    folder = cache_folder() / "openml" / str(openml_id)
    described = folder / "description.json"
    if described.exists():
        about = json.loads(described.read_text(encoding="utf-8"))
    else:
        about = _describe(openml_id)
    sheet = read_sheet(downloads.fetch(about["url"], folder / "data.arff", about["md5"]))
    if not described.exists():
        draft = described.with_suffix(".part")
        draft.write_text(json.dumps(about), encoding="utf-8")
        draft.replace(described)
    # Several default targets come as one text.
    named = about["target"] or ""
    targets = [named] if named in sheet.columns else [name.strip() for name in named.split(",")]
    ignored = dict.fromkeys(about["ignored"], "is no feature, says OpenML")
    return about["name"], replace(sheet, targets=tuple(filter(None, targets)), ignored=ignored)


def _describe(openml_id: int) -> dict[str, Any]:
    downloads.check_online()
    import openml

    def ask() -> Any:
        answer: Future[Any] = Future()

        def get() -> None:
            try:
                answer.set_result(openml.datasets.get_dataset(openml_id, download_data=False))
            except Exception as error:
                answer.set_exception(error)

        threading.Thread(target=get, daemon=True).start()
        return answer.result(downloads.PATIENCE)

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        settings = {"cachedir": scratch, "connection_n_retries": 1}
        with openml.config.overwrite_config_context(settings):
            found = downloads.request(ask)
    ignored = [*(found.ignore_attribute or []), found.row_id_attribute or ""]
    return {
        "name": found.name,
        "url": found.url,
        "md5": found.md5_checksum,
        "target": found.default_target_attribute,
        "ignored": [name.strip(' "') for names in ignored for name in names.split(",") if name],
    }
