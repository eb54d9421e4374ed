import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

import imbrun
from imbrun.cli.app import app

CONFIG = "dataset: data.csv\nclassifier: lda\nprotocol: {folds: 2}\n"


def command(*arguments):
    result = CliRunner().invoke(app, [*arguments, "-j0"], catch_exceptions=False)
    return result.exit_code, " ".join(result.stderr.split())


def files(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*.*")}


@pytest.fixture(autouse=True)
def _project(tmp_path, monkeypatch, save, blobs):
    """A project with two studies of one name and text, each beside data of its own."""
    for seed, name in enumerate("ab"):
        Path("project", name).mkdir(parents=True)
        save(*blobs(20, 10, seed=seed), f"project/{name}/data.csv")
        Path("project", name, "config.yaml").write_text(CONFIG)
    monkeypatch.chdir("project")


@pytest.mark.parametrize("has_store", [True, False])
def test_another_config_is_refused_as_long_as_the_first_exists(has_store):
    imbrun.run("a/config.yaml", jobs=0)
    if not has_store:
        Path("results/config/store.sqlite").unlink()
    before = files("results")
    for more in ([], ["--dry-run"]):
        status, said = command("run", "b/config.yaml", *more)
        assert (status, str(Path("a/config.yaml")) in said, "--out" in said) == (2, True, True)
    with pytest.raises(imbrun.InputError, match="holds the results of"):
        imbrun.run({"name": "config", "dataset": "wine", "classifier": "lda"})
    assert files("results") == before

    Path("a/config.yaml").rename("a/renamed.yaml")
    assert command("run", "b/config.yaml")[0] == 0
    assert command("run", "a/renamed.yaml", "--out", "results/config")[0] == 2


def test_a_study_that_has_no_outputs_yet_owns_its_folder(own):
    Path("c.yaml").write_text(f"name: config\ndataset: wine\nclassifier: {own('1 / 0')}")
    assert command("run", "c.yaml", "--fail-fast")[0] == 1
    assert command("run", "a/config.yaml")[0] == 2


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_a_project_that_is_moved_or_copied_whole_resumes(tmp_path, monkeypatch, carry):
    imbrun.run(Path("a/config.yaml").absolute(), jobs=0)
    assert tmp_path.name not in Path("results/config/manifest.json").read_text()
    monkeypatch.chdir(tmp_path)
    carry("project", "other")
    monkeypatch.chdir("other/a")
    status, said = command("run", "config.yaml", "--out", "../results/config")
    assert (status, "Trials to run: 0." in said) == (0, True)
    assert command("run", "../b/config.yaml", "--out", "../results/config")[0] == 2


def test_a_folder_from_before_there_were_owners_goes_to_the_config_that_made_it():
    imbrun.run("a/config.yaml", jobs=0)
    path = Path("results/config/manifest.json")
    manifest = json.loads(path.read_text())
    del manifest["config_file"], manifest["paper"]
    path.write_text(json.dumps(manifest))
    with closing(sqlite3.connect("results/config/store.sqlite")) as db, db:
        db.execute("UPDATE runs SET record = json_remove(record, '$.config_file', '$.paper')")
        db.execute("DROP TABLE outputs")
    assert command("run", "b/config.yaml")[0] == 2
    assert command("run", "a/config.yaml")[0] == 0


def test_a_paper_is_one_study_in_every_installation_and_checkout(monkeypatch):
    for place in ("one", "two", "checkout"):
        Path(place, "shipped").mkdir(parents=True)
        Path(place, "shipped/p.yaml").write_text("dataset: wine\nclassifier: lda")
    manifests = []
    for place in ("one", "two"):
        module = Path(place, "study", "shipped.py").absolute()
        monkeypatch.setattr("imbrun.study.shipped.__file__", str(module))
        assert command("tables", "p")[0] == 0
        manifests.append(Path("results/p/manifest.json").read_text())
    assert manifests[0] == manifests[1]
    assert "`imbrun tables p`" in command("run", "a/config.yaml", "--out", "results/p")[1]
    assert command("run", "checkout/shipped/p.yaml")[0] == command("tables", "p")[0] == 0

    assert command("run", "checkout/shipped/p.yaml")[0] == 0
    Path("checkout/shipped/p.yaml").write_text("dataset: wine\nclassifier: naive_bayes")
    assert command("run", "checkout/shipped/p.yaml")[0] == 0
    assert command("tables", "p")[0] == 2


def test_a_config_on_another_drive_runs_and_its_path_stays_in_the_store(tmp_path, monkeypatch):
    def across_drives(path, start=None):
        raise ValueError("path is on mount 'C:', start on mount 'D:'")

    with monkeypatch.context() as patch:
        patch.setattr(os.path, "relpath", across_drives)
        assert command("run", "a/config.yaml")[0] == command("run", "a/config.yaml")[0] == 0
        assert command("run", "b/config.yaml")[0] == 2
    assert tmp_path.name not in Path("results/config/manifest.json").read_text()
    assert command("verify", "results/config")[0] == 0


def test_a_folder_from_before_there_were_owners_is_refused_to_a_study_of_other_data(study):
    study(dataset="haberman")
    Path("out/store.sqlite").unlink()
    manifest = json.loads(Path("out/manifest.json").read_text())
    del manifest["config_file"], manifest["paper"]
    Path("out/manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(imbrun.InputError, match="the results of a study of haberman"):
        study(dataset="wine")
