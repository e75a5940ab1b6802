"""Writing one or several finished versions of each photo of a set."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from facespace.errors import InputError, check_choice
from facespace.formats.images import image_size, photos_in, read_image
from facespace.formats.ledger import is_made
from facespace.formats.outputs import check_outputs, extended, output_stems
from facespace.geometry.align import mean_shape, move, similarity
from facespace.geometry.schemes import Scheme
from facespace.landmarks.portraits import Result
from facespace.morphing import manifest
from facespace.morphing.finishing import Finish
from facespace.morphing.levelling import Levels
from facespace.morphing.placing import ALIGNMENTS, Portrait, Size, common_canvas, framed, place, standard_eyes
from facespace.morphing.sitters import Sitter, Supervisor, usable

Edit = Callable[[Portrait], Portrait]


@dataclass(frozen=True)
class Version:
    """One of the pictures made from each photo: the end of its name, its columns in the manifest, and the change."""

    ending: str
    columns: manifest.Row
    edit: Edit


def photos_for(given: Sequence[Path], out: Path) -> list[Path]:
    """The photos in `given`, without what earlier runs wrote to `out`, even if that is their own folder."""
    made = {manifest.file_of(row, out).resolve() for row in manifest.read_rows(out / manifest.NAME)}
    photos = []
    for path in given:
        found = photos_in(path, out=out)
        if path.resolve() == out.resolve():
            found = [photo for photo in found if photo.resolve() not in made] or found
        photos += found
    return photos


def result_stems(given: Sequence[Path], out: Path, endings: Sequence[str], others: Sequence[Path]) -> dict[Path, Path]:
    """What each photo's results are named after. None may replace a photo of a person's, be it an input or not."""
    photos = photos_for(given, out)
    stems = output_stems(photos, given, out)
    results = {extended(stem, f"{ending}.png"): photo for photo, stem in stems.items() for ending in endings}
    check_outputs(
        (extended(stem, f"{ending}.png") for stem in stems.values() for ending in endings), [*photos, *others]
    )
    for result, photo in results.items():
        if result.is_file() and result.parent.samefile(photo.parent) and not is_made(result):
            raise InputError(f"{result}: the output would replace another of the folder's photos; choose another --out")
    return stems


@dataclass
class Series:
    """Makes the `versions` of each of the `sitters`, all framed and finished alike.

    Without `align`, faces are aligned if `finish` gives a canvas, and otherwise stay where they are. Without
    `match_sharpness`, a photo's versions get its own sharpness if there are several.
    """

    sitters: Sequence[Sitter]
    versions: Sequence[Version]
    finish: Finish
    supervisor: Supervisor
    align: str | None = None
    match_luminance: bool = False
    match_sharpness: bool | None = None
    _onto: np.ndarray | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        if self.align is not None:
            check_choice("alignment", self.align, ALIGNMENTS)
        self.finish, self.scheme = self.finish.aligned(self.align), self.sitters[0].face.scheme
        if self.match_sharpness is None:
            self.match_sharpness = len(self.versions) > 1
        if self.finish.eyes is not None:
            self.align = "eyes"
        self.align = self.align or ("procrustes" if self.finish.size else "none")
        if self.align != "none":
            self._choose_canvas()

    def write(self, stems: dict[Path, Path], record: manifest.Manifest, columns: manifest.Row) -> list[Path]:
        """Save every picture under its photo's stem, enter it in `record` with `columns`, and return the files."""
        if self._onto is not None and self.finish.mask == "oval" and self.finish.oval is None:
            shapes = self._for_each(lambda face: face.points, "Fitting the oval")
            self.finish = self.finish.with_one_oval(shapes, self.scheme)
        if self.match_luminance:
            self.finish = self.finish.matching(self._for_each(self._measure, "Measuring"))
        sitters = {sitter.photo: sitter for sitter in self.sitters}
        saved: dict[Path, list[tuple[Path, manifest.Row]]] = {photo: [] for photo in sitters}

        def save(photo: Path) -> None:
            for result in self._saved(sitters[photo], stems[photo]):
                saved[photo].append(result)

        try:
            list(self.supervisor.run(save, list(sitters), "Writing"))
        finally:  # whatever stops the run, each picture that exists has its row
            results = [result for own in saved.values() for result in own]
            for path, row in results:
                record.enter(path, [row | columns])
        return [path for path, _ in results]

    def _choose_canvas(self) -> None:
        shapes = np.array([sitter.points for sitter in self.sitters])
        if size := self.finish.size:
            onto = _filling(mean_shape(shapes), size, self.scheme)
        else:
            onto, size = common_canvas(shapes, [image_size(sitter.photo) for sitter in self.sitters], None)
        self.finish = replace(self.finish, size=size)
        self.finish.placement(
            onto, size, self.scheme
        )  # eyes that cannot be placed are refused once, not for each photo
        self._onto = onto if self.align == "procrustes" else None

    def _placed(self, face: Portrait) -> Portrait:
        if self._onto is None or self.finish.size is None:
            return self.finish.frame(*face, self.scheme)
        return place(*face, self._onto, self.finish.size, "procrustes")

    def _faces(self, original: Portrait) -> list[Portrait]:
        """A photo's versions on the canvas. They are changed first, so that framing comes last and is exact."""
        return [self._placed(version.edit(original)) for version in self.versions]

    def _measure(self, face: Portrait) -> Levels:
        return self.finish.measure(*face, self.scheme)

    def _for_each(self, job: Callable[[Portrait], Result], what: str) -> list[Result]:
        """`job`'s result for every version of every photo. A photo that fails takes no further part."""
        sitters = {sitter.photo: sitter for sitter in self.sitters}
        done = dict(
            self.supervisor.run(lambda photo: list(map(job, self._faces(_read(sitters[photo])))), list(sitters), what)
        )
        self.sitters = usable(list(done), sitters)
        return [result for results in done.values() for result in results]

    def _saved(self, sitter: Sitter, stem: Path) -> Iterator[tuple[Path, manifest.Row]]:
        original = _read(sitter)
        faces, finish = self._faces(original), self.finish
        if self.match_sharpness:
            finish = finish.evening(map(self._measure, [self._placed(original), *faces]))
        shared = {"align": self.align, "match_luminance": self.match_luminance, "match_sharpness": self.match_sharpness}
        for version, face in zip(self.versions, faces, strict=True):
            path, stimulus = extended(stem, f"{version.ending}.png"), finish.apply(*face, self.scheme)
            columns = {"source": sitter.photo} | version.columns | sitter.record("source") | shared
            yield (
                path,
                manifest.save_stimulus(path, stimulus, finish, columns, sitter.points_format, sitter.face.scheme),
            )


def _read(sitter: Sitter) -> Portrait:
    return Portrait(read_image(sitter.photo), sitter.points)


def _filling(shape: np.ndarray, size: Size, scheme: Scheme) -> np.ndarray:
    """`shape` on a canvas that its head fills."""
    if not scheme.has_eyes:
        return framed(shape, size)
    return move(similarity(scheme.eyes(shape), standard_eyes(size)), shape)
