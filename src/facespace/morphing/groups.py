"""From groups of photos to their averages."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from facespace.errors import InputError, check_choice
from facespace.formats.images import WRITABLE, photos_in
from facespace.formats.outputs import check_outputs
from facespace.geometry.schemes import Scheme
from facespace.landmarks.portraits import PointSource
from facespace.morphing import manifest
from facespace.morphing.averaging import average
from facespace.morphing.finishing import Finish
from facespace.morphing.placing import ALIGNMENTS, Portrait
from facespace.morphing.sitters import Paths, Sitter, Supervisor, as_paths, read_sitters, usable


def write_average(
    photos: Paths,
    out: str | Path,
    finish: Finish | None = None,
    *,
    weights: Sequence[float] | None = None,
    texture: bool = False,
    align: str = "procrustes",
    smooth: bool = False,
    source: PointSource | None = None,
    scheme: Scheme | None = None,
    supervisor: Supervisor | None = None,
) -> int:
    """What `facespace average` does. `weights` has one number for each photo or folder. Returns the number of faces."""
    given, out, finish, supervisor = (
        as_paths(photos),
        Path(out),
        (finish or Finish()).aligned(align),
        supervisor or Supervisor(),
    )
    check_choice("alignment", align, ALIGNMENTS)
    if weights is not None and len(weights) != len(given):
        raise InputError(f"the weights are {len(weights)} numbers for {len(given)} photos or folders")
    groups = [photos_in(path, out=out) for path in given]
    files = [photo for group in groups for photo in group]
    check_outputs([out], files, WRITABLE)
    finish.check_format(out)

    with manifest.Manifest(manifest.beside(out), "average", supervisor.warn) as record:
        sitters = usable(list(dict.fromkeys(files)), read_sitters(files, source, supervisor, scheme))
        shares = _shares(groups, weights, sitters)
        settings = {"align": align if finish.eyes is None else "eyes", "smooth": smooth, "texture": texture}
        mean = average_of(sitters, supervisor, weights=shares, size=finish.size, eyes=finish.eyes, **settings)
        first = sitters[0]
        stimulus = finish.apply(*mean, first.face.scheme)
        row = manifest.save_stimulus(out, stimulus, finish, settings, first.points_format, first.face.scheme)
        parts = zip(sitters, shares, strict=True)
        record.enter(out, [sitter.record("source") | {"weight": share / sum(shares)} | row for sitter, share in parts])
    return len(sitters)


def average_of(sitters: Sequence[Sitter], supervisor: Supervisor, **settings: Any) -> Portrait:
    """The `average` of the sitters' photos."""
    return average(
        [sitter.photo for sitter in sitters],
        [sitter.points for sitter in sitters],
        scheme=sitters[0].face.scheme,
        watch=lambda faces: supervisor.watch(faces, "Averaging", len(sitters)),
        **settings,
    )


def _shares(
    groups: Sequence[Sequence[Path]], weights: Sequence[float] | None, sitters: Sequence[Sitter]
) -> list[float]:
    """Each sitter's weight. A group's usable photos share its weight equally."""
    shares = dict.fromkeys((sitter.photo for sitter in sitters), 0.0)
    for index, group in enumerate(groups):
        members = [photo for photo in group if photo in shares]
        for photo in members:
            shares[photo] += 1 if weights is None else weights[index] / len(members)
    return list(shares.values())
