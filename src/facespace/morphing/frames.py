"""From photos to a continuum on disk: a folder of numbered pictures, or a video."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from facespace.errors import InputError
from facespace.formats.files import staged
from facespace.formats.guarded import is_foreign
from facespace.formats.images import photos_in, read_image
from facespace.formats.ledger import LEDGER
from facespace.formats.outputs import check_outputs
from facespace.geometry.schemes import Scheme
from facespace.landmarks.portraits import PointSource
from facespace.morphing import manifest
from facespace.morphing.continuum import Continuum, Look, Step, steps
from facespace.morphing.finishing import Finish
from facespace.morphing.sitters import Paths, Sitter, Supervisor, as_paths, read_sitters
from facespace.parallel import in_parallel

RECORD = "frames.csv"
CLUTTER = {".DS_Store", "Thumbs.db", LEDGER}


def write_continuum(
    photos: Paths,
    out: str | Path,
    finish: Finish | None = None,
    *,
    frames: int = 45,
    shape: tuple[float, float] = (0, 1),
    colour: tuple[float, float] | None = None,
    align: str = "procrustes",
    smooth: bool = False,
    face_only: bool = False,
    match_luminance: bool = False,
    match_sharpness: bool | None = None,
    fps: float = 30,
    source: PointSource | None = None,
    scheme: Scheme | None = None,
    supervisor: Supervisor | None = None,
) -> int:
    """What `facespace morph` does. `out` is an `.mp4`, a `.gif` or a folder. Returns the number of frames.

    Unless `match_sharpness` says otherwise, the frames get one sharpness, except in a video that needs no finishing.
    """
    out, finish, supervisor = Path(out), finish or Finish(), supervisor or Supervisor()
    files = photos_in(*as_paths(photos), out=out)
    plan = steps(len(files), frames, shape, colour)
    as_video = bool(out.suffix[1:2].isalpha()) and not out.is_dir()
    if as_video:
        _check_video(out, files, finish)
    else:
        _check_replaceable(out, files)
    if match_sharpness is None:
        match_sharpness = not (as_video and finish.only_frames and not match_luminance)
    look = Look(align if finish.eyes is None else "eyes", smooth, face_only, match_luminance, match_sharpness)

    found = read_sitters(files, source, Supervisor(), scheme)  # a morph cannot go on without one of its photos
    sitters = [found[file] for file in files]
    faces = list(in_parallel(lambda sitter: (read_image(sitter.photo), sitter.points), sitters))
    continuum = Continuum(faces, plan, look, finish, sitters[0].face.scheme)
    rows = _rows(plan, sitters, look)
    if as_video:
        _write_video(out, continuum, rows, fps, supervisor)
    else:
        _write_folder(out, continuum, rows, sitters[0].points_format, supervisor)
    return len(plan)


def _rows(plan: Sequence[Step], sitters: Sequence[Sitter], look: Look) -> list[manifest.Row]:
    """What each frame is. `shape` and `colour` are the weights of the photo `to`."""
    starts, ends = [sitter.record("from") for sitter in sitters], [sitter.record("to") for sitter in sitters]
    return [
        {"from": sitters[step.pair].photo, "to": sitters[step.pair + 1].photo}
        | {"shape": round(step.shape, 6), "colour": round(step.colour, 6), "frame": number}
        | starts[step.pair]
        | ends[step.pair + 1]
        | asdict(look)
        for number, step in enumerate(plan, 1)
    ]


def _write_folder(
    folder: Path, continuum: Continuum, rows: Sequence[manifest.Row], points_format: str, supervisor: Supervisor
) -> None:
    digits = max(3, len(str(len(rows))))
    with staged(folder.resolve()) as draft, manifest.Manifest(draft / RECORD, "morph", supervisor.warn) as record:

        def write(index: int) -> tuple[Path, manifest.Row]:
            path, frame = draft / f"frame-{index + 1:0{digits}}.png", continuum.frame(continuum.plan[index])
            row = manifest.save_stimulus(path, frame, continuum.finish, rows[index], points_format, continuum.scheme)
            return path, row

        for path, row in supervisor.watch(in_parallel(write, range(len(rows))), "Morphing", len(rows)):
            record.enter(path, [row])


def _write_video(
    path: Path, continuum: Continuum, rows: Sequence[manifest.Row], fps: float, supervisor: Supervisor
) -> None:
    from facespace.formats.video import write_video

    def images() -> Iterator[np.ndarray]:
        for row, frame in zip(rows, supervisor.watch(continuum.film(), "Morphing", len(rows)), strict=True):
            row |= {"fps": fps} | manifest.settings_of(frame, continuum.finish)
            yield frame.image

    with manifest.Manifest(manifest.beside(path), "morph", supervisor.warn) as record:
        write_video(path, images(), fps)
        record.enter(path, rows)


def _check_video(path: Path, inputs: Sequence[Path], finish: Finish) -> None:
    from facespace.formats.video import WRITABLE

    check_outputs([path], inputs, WRITABLE)
    if finish.transparent:
        raise InputError(f"{path}: a video cannot be transparent; write the frames to a folder")


def _check_replaceable(folder: Path, inputs: Sequence[Path]) -> None:
    """The folder is replaced whole, so it must be new, empty, or an earlier continuum that nobody has added to."""
    check_outputs([folder], inputs)
    if not folder.exists():
        return

    def is_own(path: Path) -> bool:
        is_frame = re.fullmatch(r"frame-\d+\.\w+", path.name) and path.is_file()
        return path.name == RECORD or bool(is_frame and (path.suffix == ".png" or not is_foreign(path)))

    held = [path for path in folder.iterdir() if path.name not in CLUTTER]
    earlier = (folder / RECORD).exists() and all(map(is_own, held))
    if (held and not earlier) or any(path.resolve().parent == folder.resolve() for path in inputs):
        raise InputError(f"{folder}: the folder holds other files, or edited points; choose a new or empty one")
