import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from facespace.datasets.cache import Cache
from facespace.datasets.dataset import Dataset, Source, load_dataset
from facespace.datasets.fetch import fetch, fetch_set
from facespace.datasets.prepare import prepare
from facespace.datasets.record import download_failed, is_missing, provenance
from facespace.datasets.scenes import prepare_scenes
from facespace.datasets.w300 import read_w300
from facespace.errors import InputError

FILES = {"deep/er/1.txt": "one", "../../2.txt": "two", "__MACOSX/._1.txt": "junk", "readme": "unused"}
ENTRY, OUT = {"module": "served_set"}, Path("data/raw/set")


@pytest.fixture
def served(server, monkeypatch):
    """A set of two text files on the server, as the module `served_set`."""
    source = Source({"set.zip": server.address}, r"\d\.txt", {"*.txt": 2})
    dataset = Dataset("Credit and terms.", {"whole": source})
    monkeypatch.setitem(sys.modules, "served_set", SimpleNamespace(DATASET=dataset))
    return dataset


def test_a_download_stays_inside_its_folder(served, server, packed):
    server.answers[:] = [{"status": 503}, {"body": packed("set.zip", FILES)}]
    fetch_set(ENTRY, None, OUT)
    assert sorted(Path().rglob("*.txt")) == [OUT / "1.txt", OUT / "2.txt"]
    assert provenance(OUT) | {"digest": ""} == {"variant": "whole", "credit": "Credit and terms.", "digest": ""}
    served.variants["whole"] = replace(served.variants["whole"], used=r".*\.txt")
    with pytest.raises(InputError, match="would land outside"):
        fetch(served, "whole", OUT)


def test_a_failed_download_is_recorded_alike_whatever_its_cause(served, server, packed, capsys, monkeypatch):
    good, records = packed("set.zip", FILES), set()
    for answer, cause in [
        ({"body": good[:90]}, "cut short"),
        ({"body": b"<html>Sign in</html>"}, "error page"),
        ({"status": 404}, "404"),
        ({"body": packed("set.zip", {"1.txt": "one"})}, "1 files match"),
        ({"body": packed("set.zip", {"other": "one"})}, "none of the set's files"),
    ]:
        server.answers[:] = [answer]
        monkeypatch.setenv("FACESPACE_MIRROR", cause)
        fetch_set(ENTRY, None, OUT)
        message = capsys.readouterr().err
        assert f"Put a good copy of set.zip in {Path(cause).resolve()}" in message and server.address in message
        assert cause in message.partition("Put a good")[0]
        assert download_failed(OUT) and [path.name for path in OUT.iterdir()] == ["source.json"]
        records.add((OUT / "source.json").read_text())
    assert len(records) == 1 and f"set.zip ({server.address})" in provenance(OUT)["error"]

    server.answers[:] = [{"body": good}]
    fetch_set(ENTRY, None, OUT)
    assert not is_missing(OUT) and (OUT / "2.txt").read_text() == "two"


def test_one_bad_download_does_not_cost_the_good_one(served, server, packed):
    served.variants["whole"].files["labels.zip"] = server.address
    server.answers[:] = [{"body": packed("set.zip", {"1.txt": "one"})}, {"body": b"busy"}]
    fetch_set(ENTRY, None, OUT)
    server.answers[:] = [{"body": packed("labels.zip", {"2.txt": "two"})}]
    fetch_set(ENTRY, None, OUT)
    assert not is_missing(OUT) and len(server.asked) == 3


def test_a_bad_file_in_the_mirror_is_refused_and_kept(served, server, packed, monkeypatch):
    copy = Path("mirror/set.zip")
    copy.write_bytes(b"<html>")
    with pytest.raises(InputError, match=r"mirror.set.zip: it is cut short"):
        fetch_set(ENTRY, None, OUT)
    copy.write_bytes(packed("set.zip", FILES))
    served.variants["whole"] = replace(served.variants["whole"], digest="0")
    with pytest.raises(InputError, match="not the published ones"):
        fetch_set(ENTRY, None, OUT)
    monkeypatch.setattr("facespace.datasets.unpack.MAX_UNPACKED", 4)
    with pytest.raises(InputError, match="over the limit"):
        fetch_set(ENTRY, None, OUT)
    assert copy.exists() and not OUT.exists() and not server.asked


def test_later_stages_pass_a_missing_set_on_and_readers_raise_its_error(workspace, stand_in):
    raw, yunet = Path("w300"), Path("yunet")
    for folder in (raw, yunet):
        fetch_set({"module": f"facespace.datasets.{folder}"}, None, folder)
    prepare(load_dataset("facespace.datasets.w300"), raw, Path("faces"))
    prepare_scenes(raw, yunet, stand_in("wider", 0), Path("scenes"), 0.1, 0.1, 112, 3.4)
    for read, folder in [(read_w300, raw), (Cache, "faces"), (Cache, "scenes")]:
        with pytest.raises(InputError, match=r"w300 is missing.*ibug_300W\w+.tar.gz \(https://dlib.net/"):
            read(folder)

    prepare_scenes(stand_in("w300", 9), yunet, stand_in("wider", 0), Path("scenes"), 0.1, 0.1, 112, 3.4)
    assert len(Cache("scenes").labels) == 8  # drawn photos need no YuNet
    (raw / "source.json").write_text('{"variant": "whole"}')
    prepare_scenes(raw, yunet, stand_in("wider", 0), Path("scenes"), 0.1, 0.1, 112, 3.4)
    assert "yunet is missing" in provenance(Path("scenes"))["error"]


def test_a_synthetic_profile_leaves_out_what_it_cannot_draw(served, server):
    fetch_set(ENTRY, {"set": 5}, OUT)
    assert is_missing(OUT) and not download_failed(OUT) and not server.asked


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (ENTRY | {"variant": "reduced"}, "unknown variant of set 'reduced'; choose from auto, whole"),
        (ENTRY | {"varient": "whole"}, "unknown key of datasets.set 'varient'"),
        ({}, "needs a `module`"),
        ({"module": "no_such_set"}, "no_such_set cannot be imported"),
        ({"module": "json"}, "json: .* must define DATASET"),
    ],
)
def test_a_faulty_entry_is_named(served, entry, cause):
    with pytest.raises(InputError, match=cause):
        fetch_set(entry, None, OUT)
