"""New faces from a face space, as finished stimuli with their points and a manifest."""

from collections.abc import Mapping
from pathlib import Path

from facespace.errors import InputError
from facespace.formats.ledger import is_made
from facespace.geometry.align import align, move
from facespace.geometry.resample import size_of
from facespace.morphing import manifest
from facespace.morphing.finishing import Finish
from facespace.morphing.sitters import Supervisor
from facespace.shapes.outputs import DIGITS, score_columns
from facespace.shapes.space import FaceSpace

OVAL_SHAPES = 500  # the first so many faces decide the one oval mask


def write_samples(
    saved: str | Path,
    out: str | Path,
    count: int = 10,
    finish: Finish | None = None,
    *,
    seed: int = 0,
    spread: float = 1.0,
    fixed: Mapping[int, float] | None = None,
    match_sharpness: bool | None = False,
    supervisor: Supervisor | None = None,
) -> list[Path]:
    """Draw a `sample` of the space in the file `saved` into the folder `out`, and return the pictures' files."""
    saved, out, finish, supervisor = Path(saved), Path(out), finish or Finish(), supervisor or Supervisor()
    space, fixed = FaceSpace.load(saved), dict(sorted((fixed or {}).items()))
    samples, mean = space.sample(count, seed, spread, fixed), space.render()
    name = f"seed{seed}" + f"_spread{spread:g}" * (spread != 1) + "".join(f"_pc{n}{sd:+g}" for n, sd in fixed.items())
    scores = {out / f"{name}_{number:03}.png": row for number, row in enumerate(samples, 1)}
    for path in scores:
        if path.exists() and not is_made(path):
            raise InputError(f"{path}: kept, because facespace did not make it; choose another --out")

    canvas = finish.placement(mean.points, size_of(mean.image), space.scheme)
    shapes = (move(canvas, align(space.shape(row), mean.points)) for row in samples[:OVAL_SHAPES])
    settled = finish.with_one_oval(shapes, space.scheme)
    if match_sharpness:
        settled = settled.evening([settled.measure(*mean, space.scheme)])
    held = " ".join(f"{number}={amount:g}" for number, amount in fixed.items())
    shared = {"space": saved, "space_sha256": manifest.sha256(saved), "seed": seed, "spread": spread, "set": held}

    def save(path: Path) -> manifest.Row:
        stimulus = settled.apply(*space.render(scores[path]), space.scheme)
        columns = {name: round(float(value), DIGITS) for name, value in score_columns(scores[path]).items()}
        return manifest.save_stimulus(path, stimulus, settled, shared, space.points_format, space.scheme) | columns

    written = []
    with manifest.Manifest(out / manifest.NAME, "shapes sample", supervisor.warn) as record:
        for path, row in supervisor.run(save, list(scores), "Drawing"):
            record.enter(path, [row])
            written.append(path)
    return written
