"""Starting the editor on some photos, and ending it."""

import threading
import time
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from facespace.editor.album import Album
from facespace.editor.proposals import Proposals
from facespace.editor.reading import Reader
from facespace.editor.server import Server
from facespace.errors import InputError, check_choice
from facespace.formats.beside import Marks, read_beside
from facespace.formats.face import Face
from facespace.formats.images import photos_in
from facespace.formats.points import WRITABLE, read_faces
from facespace.geometry.schemes import Scheme, load_scheme
from facespace.landmarks.shipped import MODEL_FOR_SCHEME

PHOTOS_SAMPLED = 100  # when looking for the scheme and format that a folder already uses
POLL_SECONDS = 0.1  # how soon the server notices that it should stop


class Editor:
    """The point editor, running in the background at `address` until it is closed.

    New faces get the `scheme` that is given, or that of `template` (a landmark file), or of `model`, or of the photos'
    existing files, or else the 68 points. New files get `format`, or that of the existing files, or else JSON.
    """

    def __init__(
        self,
        *photos: str | Path,
        model: str | Path | None = None,
        detector: str | Path = "small",
        scheme: str | Path | Scheme | None = None,
        template: str | Path | None = None,
        format: str | None = None,
        port: int = 0,
    ) -> None:
        paths = _photos(photos)
        labelled = _first_labelled(paths)
        chosen = load_scheme(scheme) if isinstance(scheme, str | Path) else scheme
        example = _example(Path(template), chosen) if template else None
        chosen = example.scheme if example else chosen
        wanted = chosen or (labelled.faces[0].scheme if labelled and not model else None)
        proposals = Proposals(model or MODEL_FOR_SCHEME.get(wanted.name if wanted else "", "accurate"), detector)
        usual = wanted or proposals.scheme
        if example:
            proposals.learn(example, given=True)
        if labelled and len(labelled.faces[0].points) == usual.count:
            proposals.learn(Face(labelled.faces[0].points, scheme=usual))

        reader = Reader(proposals, usual, insist=chosen is not None, afresh=model is not None)
        self._album = Album(paths, reader, _suffix(format, labelled))
        self._server = Server(self._album, port)
        self.address, self.photos = self._server.address, paths
        threading.Thread(target=self._server.http.serve_forever, args=[POLL_SECONDS], daemon=True).start()
        self._album.start()

    def show(self) -> None:
        """Open the page in the default browser."""
        threading.Thread(target=webbrowser.open, args=[self._server.invitation()], daemon=True).start()

    def wait(self) -> None:
        """Return when Ctrl+C is pressed."""
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(60)

    @property
    def checked(self) -> list[Path]:
        """The photos, among those looked at so far, in which every face is checked."""
        states = self._album.snapshot()[1]
        return [self.photos[number] for number in sorted(states) if states[number].is_checked]

    @property
    def unsaved(self) -> dict[Path, Path]:
        """For each photo whose last change did not reach its file, where a copy of that change is."""
        return {self.photos[number]: copy for number, copy in self._album.unsaved.items()}

    def close(self) -> None:
        """Stop serving."""
        self._server.http.shutdown()
        self._album.close()

    def __enter__(self) -> "Editor":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _photos(given: Sequence[str | Path]) -> list[Path]:
    if not given:
        raise InputError("give a photo or a folder of them")
    for path in map(Path, given):
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
    return list(dict.fromkeys(path.absolute() for path in photos_in(*given)))


def _first_labelled(photos: list[Path]) -> Marks | None:
    for photo in photos[:: 1 + len(photos) // PHOTOS_SAMPLED]:
        with suppress(InputError):  # the page shows that photo's fault
            if (marks := read_beside(photo)).faces:
                return marks
    return None


def _example(path: Path, scheme: Scheme | None) -> Face:
    face = read_faces(path)[0]
    if not face.labelled.all():
        raise InputError(f"{path}: a template needs a place for every point")
    if scheme and scheme.count != len(face.points):
        raise InputError(f"{path}: it has {len(face.points)} points, and the scheme {scheme.name} has {scheme.count}")
    return Face(face.points, scheme=scheme or face.scheme)


def _suffix(format: str | None, labelled: Marks | None) -> str:
    if format:
        check_choice("format", format.lower(), [suffix[1:] for suffix in WRITABLE])
        return f".{format.lower()}"
    return f".{labelled.format}" if labelled and f".{labelled.format}" in WRITABLE else ".json"
