import hashlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from facespace.errors import InputError
from facespace.workspace.download import BLOCK, DownloadError, obtain

BODY, OTHER = (np.random.default_rng(seed).bytes(10 * BLOCK + 7) for seed in (0, 1))


def get(server, *answers, sha256=None):
    server.answers[:], server.asked[:] = answers, []
    return obtain("set.zip", server.address, Path("downloads"), sha256).read_bytes()


def leave_a_part(server):
    with pytest.raises(DownloadError, match=f"set.zip: the download from {server.address} failed"):
        get(server, {"body": BODY, "cut": 4 * BLOCK}, {"status": 503})
    assert not Path("downloads/set.zip").exists()


def test_a_download_that_keeps_breaking_gets_through_and_asks_for_no_byte_twice(server):
    cuts = [count * BLOCK for count in range(1, 9)]
    assert get(server, *({"body": BODY, "cut": cut} for cut in cuts), {"body": BODY}) == BODY
    assert server.asked == [0, *cuts]
    assert get(server, {"status": 404}) == BODY and not server.asked


def test_a_later_run_resumes_even_after_a_quota_page(server):
    leave_a_part(server)
    with pytest.raises(DownloadError, match="web page"):
        get(server, {"body": b"<html>Quota exceeded", "type": "text/html; charset=utf-8", "ranges": False})
    assert get(server, {"body": BODY}) == BODY and server.asked == [4 * BLOCK]


@pytest.mark.parametrize(
    "answer", [{"body": BODY, "ranges": False}, {"body": OTHER, "etag": '"2"'}, {"body": OTHER[:BLOCK]}], ids=range(3)
)
def test_a_part_that_cannot_be_continued_is_replaced(server, answer):
    leave_a_part(server)
    assert get(server, answer) == answer["body"]


@pytest.mark.parametrize(
    ("answer", "tries"),
    [({"status": 404}, 1), ({"status": 503}, 4), ({"body": BODY, "cut": BLOCK, "ranges": False}, 4)],
)
def test_it_gives_up(server, answer, tries):
    with pytest.raises(DownloadError, match=r"Put a good copy of set.zip in .*mirror"):
        get(server, answer)
    assert len(server.asked) == tries


def test_a_known_digest_is_checked(server):
    sha256 = hashlib.sha256(BODY).hexdigest()
    with pytest.raises(DownloadError, match="not the published ones"):
        get(server, {"body": OTHER}, sha256=sha256)
    assert get(server, {"body": BODY}, sha256=sha256) == BODY
    Path("mirror/set.zip").write_bytes(OTHER)
    with pytest.raises(InputError, match=r"mirror.set.zip: the contents are not") as raised:
        get(server, {"body": BODY}, sha256=sha256)
    assert not isinstance(raised.value, DownloadError)


def test_runs_that_share_the_folder_download_once(server):
    server.answers[:] = [{"body": BODY}]
    with ThreadPoolExecutor(3) as pool:
        paths = list(pool.map(lambda _: obtain("set.zip", server.address, Path("downloads")), range(3)))
    assert paths[0].read_bytes() == BODY and server.asked == [0]
