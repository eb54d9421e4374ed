import hashlib
import re

import numpy as np
import pytest

from imbrun.data import downloads
from imbrun.data.catalogue import catalogue
from imbrun.data.downloads import UnavailableError

TOY = """@relation toy
@attribute row numeric
@attribute verdict {yes,no}
@attribute size real
@attribute 'leak one' real
@attribute leak2 real
@attribute colour {red,'dark blue'}
@data
7,yes,1.5,1,1,red
3,no,?,0,0,'dark blue'
5,no,2.5,0,0,red
"""


@pytest.fixture
def offer(server, monkeypatch):
    """Put a data set on the loopback server, and point the OpenML client there."""
    import openml

    monkeypatch.setattr(openml.config, "server", f"{server.url}/api/v1/xml")

    def offer(number, arff, target, row_id=None, ignored=()):
        more = f"<oml:row_id_attribute>{row_id}</oml:row_id_attribute>" if row_id else ""
        more += "".join(f"<oml:ignore_attribute>{name}</oml:ignore_attribute>" for name in ignored)
        server.pages["/data.arff"] = arff.encode()
        server.pages[f"/api/v1/xml/data/{number}"] = f"""
            <oml:data_set_description xmlns:oml="http://openml.org/openml">
            <oml:id>{number}</oml:id><oml:name>toy</oml:name><oml:version>1</oml:version>
            <oml:description>A toy.</oml:description><oml:format>ARFF</oml:format>
            <oml:url>{server.url}/data.arff</oml:url>
            <oml:default_target_attribute>{target}</oml:default_target_attribute>{more}
            <oml:md5_checksum>{hashlib.md5(arff.encode()).hexdigest()}</oml:md5_checksum>
            </oml:data_set_description>""".strip().encode()

    return offer


def test_the_default_target_and_the_ignored_columns_are_honoured(offer, read):
    offer(9, TOY, "verdict", row_id="row", ignored=["leak one", "leak2"])
    data = read(openml=9)
    assert (data.name, data.features, data.classes) == ("toy", ("size", "colour"), ("no", "yes"))
    np.testing.assert_array_equal(data.X, [[1.5, 1], [np.nan, 0], [2.5, 1]])
    assert "leak2" in read(openml=9, keep="leak2").features


def test_a_second_load_needs_no_network(offer, read, server, monkeypatch):
    offer(9, TOY, "verdict")
    first = read(openml=9)
    server.asked.clear()
    monkeypatch.setenv("IMBRUN_OFFLINE", "1")
    assert read(openml=9).digest == first.digest
    assert not server.asked


def test_a_damaged_download_is_refused_and_not_kept(offer, read, server):
    offer(9, TOY, "verdict")
    server.pages["/data.arff"] = TOY[:-20].encode()
    with pytest.raises(UnavailableError, match="checksum"):
        read(openml=9)
    offer(9, TOY, "verdict")
    assert len(read(openml=9).y) == 3


def test_an_unknown_id_is_asked_for_once(offer, read, server):
    with pytest.raises(UnavailableError, match="Check the id"):
        read(openml=404)
    assert len(server.asked) == 1


@pytest.mark.parametrize("page", ["/api/v1/xml/data/9", "/data.arff"])
def test_a_silent_server_is_given_up(offer, read, server, monkeypatch, page):
    offer(9, TOY, "verdict")
    server.pages[page] = None
    monkeypatch.setattr(downloads, "PATIENCE", 0.5)
    with pytest.raises(UnavailableError, match="Timeout"):
        read(openml=9)


def test_mice_are_grouped_by_their_id_and_lose_the_columns_that_spell_the_class(offer, read):
    labels = [name for name, n in catalogue()["mice_protein"].classes.items() for _ in range(n)]
    header = ["@relation mice", "@attribute MouseID string"]
    header += [f"@attribute p{j} real" for j in range(77)]
    header += ["@attribute Genotype {c,t}", "@attribute class string", "@data"]
    rows = [f"m{i // 15}_{i % 15},{'1,' * 77}{name[0]},{name}" for i, name in enumerate(labels)]
    offer(40966, "\n".join(header + rows), "class", row_id="MouseID", ignored=["Genotype"])
    data = read(name="mice_protein")
    assert data.X.shape == (1080, 77)
    assert np.bincount(data.groups).tolist() == [15] * 72
    ungrouped = read(name="mice_protein", group="none")
    assert (ungrouped.groups, ungrouped.X.shape) == (None, (1080, 77))


def test_a_recorded_reply_of_the_real_server(offer, read, server, shared):
    description = (shared / "openml/anneal_2_description.xml").read_text()
    description = re.sub("<oml:url>.*?<", f"<oml:url>{server.url}/anneal<", description)
    server.pages["/api/v1/xml/data/2"] = description.encode()
    server.pages["/anneal"] = (shared / "openml/anneal_2_dataset.arff").read_bytes()
    data = read(openml=2)
    assert (data.name, data.X.shape, data.categorical.sum()) == ("anneal", (898, 38), 32)
    assert (np.isnan(data.X).sum(), data.class_counts) == (22175, [8, 99, 684, 67, 40])


def test_of_several_default_targets_the_others_are_left_out(offer, read, said):
    offer(9, TOY, "verdict,leak2")
    data = read(openml=9)
    assert (data.target, "leak2" in data.features) == ("verdict", False)
    assert "'verdict' as the target is a guess, and it may be 'leak2'" in said(data)
    other = read(openml=9, target="leak2")
    assert ("verdict" in other.features, said(other, "guess")) == (False, "")


def test_without_a_default_target_the_last_column_is_called_a_guess(offer, read, said):
    offer(9, TOY, "")
    assert "'colour' as the target is a guess, and it may be 'verdict'" in said(read(openml=9))


@pytest.mark.parametrize("page", ["/api/v1/xml/data/9", "/data.arff"])
def test_a_passing_fault_of_the_server_is_tried_again(offer, read, server, page):
    offer(9, TOY, "verdict")
    server.faults[page] = [500, 502, 503, 503]
    with pytest.raises(UnavailableError, match=r"HTTP 502.*Try again later"):
        read(openml=9)
    assert len(read(openml=9).y) == 3
