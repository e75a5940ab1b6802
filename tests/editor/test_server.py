import io
import os
from urllib.parse import urlsplit

import numpy as np
import pytest
from PIL import Image

import facespace as fs
from facespace.editor.pictures import Pictures


def test_every_request_needs_the_token_the_host_and_the_origin(start, ask, photo):
    editor = start(photo)
    address = urlsplit(editor.address)
    assert address.hostname == editor._server.http.socket.getsockname()[0] == "127.0.0.1"
    assert "default-src 'self'" in ask(editor, "").headers["Content-Security-Policy"]
    for path in ("/", "/api/photos", "/wrong/", "/wrong/main.js", "/%C3%A9/api/photos/0", address.path[:-2] + "/"):
        assert address.path not in ask(editor, path, status=403).text
    ask(editor, "api/photos", Host=f"localhost:{address.port}", Origin=f"http://localhost:{address.port}")
    ask(editor, "api/photos", Host=f"example.invalid:{address.port}", status=403)
    opened = ask(editor, "api/photos/0")
    for origin in ("http://example.invalid", "null", "http://127.0.0.1:1"):
        ask(editor, "api/photos/0", "PUT", opened, Origin=origin, status=403)
    assert os.listdir(photo.parent) == ["a.jpg"]  # noqa: PTH208


def test_the_address_that_starts_a_browser_works_once_and_holds_no_token(start, ask, photo):
    editor = start(photo)
    token, invitation = urlsplit(editor.address).path, urlsplit(editor._server.invitation()).path
    assert token.strip("/") not in invitation
    assert ask(editor, invitation, status=302).headers["Location"] == token
    ask(editor, invitation, status=403)


def test_only_the_given_photos_and_the_page_are_served(start, ask, photo):
    photo.with_name("private.jpg").write_bytes(photo.read_bytes())
    editor = start(photo)
    assert [listed["name"] for listed in ask(editor, "api/photos")["photos"]] == ["a.jpg"]
    for path in ("api/photos/1", "api/photos/-1", "api/photos/1/picture?box=0,0,9,9&side=9", "private.jpg"):
        ask(editor, path, status=404)
    for path in ("../server.py", "..%2Fserver.py"):
        ask(editor, path, status=404)


@pytest.mark.parametrize(
    "fault",
    [{"points": [[1, 2]]}, {"points": [[1, None]] * 68}, {"hidden": [68]}, {"pinned": [-1]}, {"hidden": [*range(68)]},
     {"points": [[9000 + x, 9000] for x in range(68)]}],
)  # fmt: skip
def test_a_face_that_could_not_be_read_again_is_not_saved(start, ask, photo, fault):
    editor = start(photo)
    opened = ask(editor, "api/photos/0")
    ask(editor, "api/photos/0", "PUT", opened | {"faces": [opened["faces"][0] | fault]}, status=422)
    assert not photo.with_suffix(".json").exists()


def test_bad_input_is_named(start, photo):
    for photos, options, cause in [
        ([photo.with_name("absent.jpg")], {}, "absent.jpg: no such file"),
        ([photo], {"format": "doc"}, "unknown format"),
        ([photo], {"model": "nothing"}, "no such model"),
        ([photo], {"port": urlsplit(start(photo).address).port}, "cannot be used: Address already in use"),
    ]:
        with pytest.raises(fs.InputError, match=cause):
            start(*photos, **options)


@pytest.mark.parametrize("turn", [1, 6])
@pytest.mark.parametrize(
    ("box", "side"), [((0, 0, 1600, 2400), 200), ((501, 703, 1130, 1290), 150), ((790, 990, 850, 1040), 900)]
)
def test_a_part_shows_its_pixels_in_place_at_any_size(tmp_path, turn, box, side):
    y, x = np.mgrid[:2400, :1600]
    upright = Image.fromarray((255 * np.exp(-((x - 820) ** 2 + (y - 1015) ** 2) / 72)).astype(np.uint8))
    exif = Image.Exif()
    exif[0x0112] = turn
    upright.rotate(90 * (turn == 6), expand=True).save(tmp_path / "a.jpg", exif=exif, quality=95)
    part = np.array(Image.open(io.BytesIO(Pictures().part(tmp_path / "a.jpg", box, side))).convert("L"), float)
    extent = np.subtract(box[2:], box[:2])
    assert max(part.shape) == min(side, extent.max())
    weights = (part - 8).clip(0)
    centre = [np.average(axis, weights=weights) for axis in np.indices(part.shape)[::-1]]
    step = extent / part.shape[::-1]
    assert np.allclose((np.add(centre, 0.5) * step + box[:2] - 0.5 - (820, 1015)) / step, 0, atol=0.2)
