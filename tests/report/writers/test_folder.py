import json
import os
import shutil
import time
from pathlib import Path

import pytest

from imbrun import InputError
from imbrun.report.outputs import rebuild
from imbrun.report.writers.folder import replacing
from imbrun.study.describe import describe
from imbrun.study.plan import make_plan


def outputs(folder="out"):
    files = [
        *Path(folder).glob("*.csv"),
        Path(folder, "manifest.json"),
        Path(folder, "report.html"),
        *Path(folder).glob("tables/*"),
    ]
    return {path: path.read_bytes() for path in files}


def test_the_manifest_has_the_config_versions_and_hashes_but_no_path_of_the_machine(
    study, tmp_path
):
    study(dataset="haberman")
    text = Path("out/manifest.json").read_text(encoding="utf-8")
    manifest = json.loads(text)
    assert {"imbrun", "numpy", "scikit-learn"} <= set(manifest["versions"])
    assert len(manifest["datasets"][0]["sha256"]) == 64
    assert str(tmp_path) not in text
    assert "site-packages" not in text
    assert make_plan(manifest["config"]).config.protocol.folds == 3


def test_tables_of_an_earlier_config_go_and_the_users_files_stay(study):
    study(dataset="haberman")
    Path("out/tables/mine.md").write_text("mine")
    study(dataset="haberman", metrics="mcc")
    assert {path.stem for path in Path("out/tables").iterdir()} == {"leaderboard", "mcc", "mine"}


def test_a_folder_with_someone_elses_summary_is_refused(study):
    Path("out").mkdir()
    Path("out/summary.csv").write_text("mine")
    with pytest.raises(InputError, match="imbrun did not write"):
        study(dataset="haberman")
    assert [path.read_text() for path in Path("out").iterdir()] == ["mine"]


@pytest.mark.parametrize("name", ["tables/g_mean.tex", "figures/line.pdf", "quick/summary.csv"])
@pytest.mark.parametrize("has_store", [True, False])
def test_her_file_is_not_replaced_by_an_output_that_she_adds_later(study, name, has_store):
    study(dataset="haberman", metrics="mcc")
    if not has_store:
        Path("out/store.sqlite").unlink()
    Path("out", name).parent.mkdir(exist_ok=True)
    Path("out", name).write_text("mine")
    before = outputs()
    with pytest.raises(InputError, match=f"{Path(name).name} that imbrun did not write. Move it"):
        study(
            dataset="haberman",
            figures={"name": "line", "x": "label_ratio"},
            quick=name.startswith("quick"),
        )
    assert (Path("out", name).read_text(), outputs()) == ("mine", before)


def test_the_name_of_a_table_that_has_gone_is_hers_again(study):
    study(dataset="haberman")
    study(dataset="haberman", metrics="mcc")
    Path("out/tables/g_mean.tex").write_text("mine")
    study(dataset="haberman", metrics="f_value")
    with pytest.raises(InputError, match="did not write"):
        study(dataset="haberman")
    assert Path("out/tables/g_mean.tex").read_text() == "mine"


def test_a_file_that_she_saves_while_the_trials_run_is_kept(study, own):
    line = "os.makedirs('out/tables', exist_ok=True); Path('out/tables/mcc.md').write_text('mine')"
    with pytest.raises(InputError, match="did not write"):
        study(dataset="haberman", classifier=own(line))
    Path("out/tables/mcc.md").rename("hers.md")
    assert rebuild(Path("out")).summary[0]["trials"] == 3


def test_her_edits_of_our_tables_are_kept(study):
    study(dataset="haberman")
    ours = Path("out/tables/mcc.tex").read_bytes()
    Path("out/tables/g_mean.tex").write_text("no longer an output")
    for edit in ("first", "second"):
        Path("out/tables/mcc.tex").write_text(edit)
        with pytest.warns(UserWarning, match=r"mcc\.tex was edited"):
            study(dataset="haberman", metrics="mcc")
    assert [Path(f"out/tables/mcc.edited-{n}.tex").read_text() for n in (1, 2)] == [
        "first",
        "second",
    ]
    assert Path("out/tables/mcc.tex").read_bytes() == ours
    assert Path("out/tables/g_mean.tex").read_text() == "no longer an output"


def test_an_edit_is_kept_in_a_folder_whose_store_has_no_notes_of_its_outputs(study):
    study(dataset="haberman")
    Path("out/store.sqlite").unlink()
    Path("out/tables/mcc.tex").write_text("mine")
    os.utime("out/tables/mcc.tex", (time.time() + 60,) * 2)
    with pytest.warns(UserWarning, match=r"mcc\.tex was edited"):
        study(dataset="haberman", seed=1)
    assert [file.read_text() for file in Path("out").rglob("*edited*")] == ["mine"]


def test_outputs_from_another_machine_are_not_taken_for_edits(study):
    study(dataset="haberman")
    study("theirs", dataset="haberman", seed=1)
    shutil.copytree("theirs", "out", ignore=shutil.ignore_patterns("*.sqlite"), dirs_exist_ok=True)
    study(dataset="haberman")
    assert not list(Path("out").rglob("*edited*"))


def test_a_run_that_is_stopped_while_it_writes_still_knows_its_files(study, monkeypatch):
    def stopping(path):
        if path.name == "report.html":
            raise KeyboardInterrupt
        return replacing(path)

    with monkeypatch.context() as patch:
        patch.setattr("imbrun.report.writers.folder.replacing", stopping)
        with pytest.raises(KeyboardInterrupt):
            study(dataset="haberman")
    study(dataset="haberman", metrics="mcc", seed=1)
    assert {path.stem for path in Path("out/tables").iterdir()} == {"leaderboard", "mcc"}


@pytest.mark.parametrize("has_store", [True, False])
def test_someone_elses_page_is_kept_even_in_a_folder_of_ours(study, has_store):
    study(dataset="haberman")
    if not has_store:
        Path("out/store.sqlite").unlink()
    Path("out/report.html").write_text("<p>mine")
    refusal = r"report\.html that imbrun did not write"
    if has_store:
        with pytest.raises(InputError, match=refusal):
            rebuild(Path("out"))
    with pytest.raises(InputError, match=refusal):
        study(dataset="haberman")
    assert Path("out/report.html").read_text() == "<p>mine"


def test_the_manifests_config_gives_the_same_views_again():
    Path("p.csv").write_text("method,value\ncart,0.5")
    config = {"dataset": ["haberman", "wine"], "classifier": ["cart", "lda"], "published": "p.csv"}
    views = {
        "verdict": {"method": "lda", "baseline": "cart", "within": "2%"},
        "tables": [{"name": kind, "kind": kind} for kind in ("wins", "friedman", "test")],
        "figures": [],
    }
    for given in (config, config | views):
        first = make_plan(given)
        again = make_plan(describe(first, [None] * 4).config)
        assert (again.tables, again.figures) == (first.tables, first.figures)
        assert again.config.verdict == first.config.verdict


def test_a_file_is_replaced_whole_or_not_at_all():
    def fill_the_disk():
        with replacing(Path("a.txt")) as file:
            file.write("new")
            raise OSError(28, "No space left on device")

    Path("a.txt").write_text("old")
    with pytest.raises(InputError, match="No space left"):
        fill_the_disk()
    assert [path.read_text() for path in Path().iterdir()] == ["old"]


def test_names_cannot_lead_out_of_the_folder():
    import imbrun

    config = {
        "dataset": "haberman",
        "classifier": "lda",
        "name": "../x",
        "tables": {"name": "../../t"},
    }
    imbrun.run(config, jobs=1)
    assert {path.parts[:3] for path in Path().rglob("*.tex")} == {("results", "_._x", "tables")}
