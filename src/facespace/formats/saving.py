"""Writing a photo's faces to the files that `beside.py` reads: all of them or none, and never over a person's work."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import numpy as np

from facespace.errors import InputError, blame, check_choice
from facespace.formats import images, ledger, points, tps
from facespace.formats.beside import Marks, Search, read_beside
from facespace.formats.face import Face, as_labels
from facespace.formats.files import staged
from facespace.formats.guarded import is_foreign, kept
from facespace.formats.point_json import format_labelme
from facespace.formats.point_lists import Template
from facespace.formats.sidecars import Sidecar, sidecars, stem_for


def save_faces(
    photo: Path, faces: Sequence[Face], suffix: str = ".pts", stem: Path | None = None, detected: bool = True
) -> list[Path]:
    """Write facespace's own result for `photo`, beside it or else named after `stem`, and return the files.

    A later run may replace them. Faces that were not `detected`, such as a copy of a person's, are not detected again.
    """
    if stem is None or (stem.name, stem.parent.resolve()) == (photo.stem, photo.parent.resolve()):
        stem = stem_for(photo)
    with blame(photo):
        kind = ledger.DETECTED if detected else ledger.MADE
        entry = ledger.Entry(kind, ledger.fingerprint(photo), images.image_size(photo))
    texts = _texts(stem, suffix, faces, photo, entry)
    with ExitStack() as together:
        _stage_own(together, texts, entry)
    _remove_own(sidecar for sidecar in sidecars(stem) if sidecar.suffix == suffix and sidecar.path not in texts)
    return list(texts)


def save_picture(path: Path, image: np.ndarray, faces: Sequence[Face], suffix: str = ".pts") -> None:
    """Write a picture with its faces beside it, or neither if points that someone corrected are in the way."""
    stem = stem_for(path)
    with ExitStack() as together:
        draft = together.enter_context(images.staged_image(path, image))
        entry = ledger.Entry(ledger.MADE, ledger.fingerprint(draft), images.image_size(image))
        if not (path.is_file() and ledger.fingerprint(path) == entry.picture):
            for sidecar in sidecars(stem):  # in any format, they would be taken for the new picture's
                if is_foreign(sidecar.path) and points.holds_points(sidecar.path, entry.size):
                    raise kept(sidecar.path)
        texts = _texts(stem, suffix, faces, path, entry)
        _stage_own(together, texts, entry)
        ledger.record(draft, entry, path.parent)
    _remove_own(sidecar for sidecar in sidecars(stem) if sidecar.suffix == suffix and sidecar.path not in texts)


def save_correction(photo: str | Path, faces: Sequence[Face], suffix: str = ".pts") -> Marks:
    """Write a person's faces beside `photo`, where no command replaces them, and return them as they now read.

    They go to the files that they came from, or to new ones with `suffix` if there are none. Another program's file
    that cannot be written without loss stays as it is, and is passed over from then on.
    """
    photo = Path(photo)
    before, search = read_beside(photo), Search(photo)
    sources, entry = search.sources(), ledger.Entry(ledger.CORRECTED, search.fingerprint, search.size)
    emptied = before.files if faces and not before.faces else ()
    if emptied and (former := next((source for source in sources if source.sidecar.path not in emptied), None)):
        # The last face was removed and one is back, so the file that held it takes over again.
        before = replace(before, faces=former.content.faces, files=(former.sidecar.path,), format=former.content.format)
    with blame(photo):
        faces = [_with_its_files_extras(face, before.faces) for face in faces]
    first = next((source.sidecar for source in sources if source.sidecar.path in before.files[:1]), None)
    if first and faces and before.format == "labelme":
        texts = {first.path: format_labelme(faces, json.loads(points.read_text(first.path)))}
    elif first and faces and before.format == "tps":
        earlier = tps.specimens(points.read_text(first.path))
        texts = {first.path: tps.format_tps(faces, search.size[1], photo.name, earlier)}
    elif first and f".{before.format}" in points.WRITABLE and (faces or before.format == "json"):
        texts = _texts(first.stem, first.suffix, faces, photo, entry)
    else:
        first = _unused_name(photo, suffix if faces else ".json")  # only JSON can say that there is no face
        texts = _texts(first.stem, first.suffix, faces, photo, entry)
    with ExitStack() as together:
        for path, text in texts.items():
            _stage(together, path, text, entry)
    for source in sources:
        path = source.sidecar.path
        if path in texts:
            continue
        if (source.sidecar.stem, source.sidecar.suffix) == (first.stem, first.suffix):
            path.unlink()  # a face that the person has removed
        elif path in emptied:
            path.unlink()  # it said only that there is no face
        elif source.edited:
            ledger.record(path, replace(entry, kind=ledger.SUPERSEDED), path.parent)
    return read_beside(photo)


def _with_its_files_extras(face: Face, earlier: Sequence[Face]) -> Face:
    """A corrected face keeps the lines and the names that its file gave to as many points."""
    face = replace(face, points=as_labels(face.points))
    like = next((other for other in earlier if len(other.points) == len(face.points)), None)
    if like is None:
        return face
    scheme = like.scheme if isinstance(like.scheme, Template) or not face.scheme.lines else face.scheme
    return replace(face, scheme=scheme, names=face.names or like.names)


def _unused_name(photo: Path, suffix: str) -> Sidecar:
    for stem in (stem_for(photo), photo):
        if not is_foreign(Sidecar(stem, 1, suffix).path):
            return Sidecar(stem, 1, suffix)
    raise kept(Sidecar(photo, 1, suffix).path)


def _texts(stem: Path, suffix: str, faces: Sequence[Face], photo: Path, entry: ledger.Entry) -> dict[Path, str]:
    check_choice("landmark format", suffix.lower(), points.WRITABLE)
    groups = [[face] for face in faces] if suffix.lower() in points.ONE_FACE else [list(faces)]
    if not groups:
        raise InputError(f"{photo}: there is no face to write")
    return {
        Sidecar(stem, number, suffix).path: points.format_faces(suffix, group, size=entry.size, image=photo.name)
        for number, group in enumerate(groups, 1)
    }


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _stage(together: ExitStack, path: Path, text: str, entry: ledger.Entry) -> None:
    draft = together.enter_context(staged(path))
    draft.write_bytes(_encoded(text))
    ledger.record(draft, entry, path.parent)


def _stage_own(together: ExitStack, texts: Mapping[Path, str], entry: ledger.Entry) -> None:
    foreign = [path for path in texts if is_foreign(path)]
    for path in foreign:
        if path.read_bytes() != _encoded(texts[path]):
            raise kept(path)
    for path, text in texts.items():
        if path not in foreign:
            _stage(together, path, text, entry)


def _remove_own(left_over: Iterable[Sidecar]) -> None:
    """Delete the files of faces that an earlier run found and this one did not."""
    for sidecar in left_over:
        if not is_foreign(sidecar.path):
            sidecar.path.unlink()
