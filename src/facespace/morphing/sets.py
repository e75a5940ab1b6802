"""From a folder of photos to a set of stimuli: what `facespace stimuli` and `facespace transform` do."""

from collections.abc import Sequence
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from facespace.errors import InputError
from facespace.geometry.align import mean_shape
from facespace.geometry.schemes import Scheme
from facespace.landmarks.portraits import PointSource
from facespace.morphing import manifest, transforms
from facespace.morphing.finishing import Finish
from facespace.morphing.groups import average_of
from facespace.morphing.passage import check_amounts
from facespace.morphing.placing import Portrait
from facespace.morphing.series import Series, Version, photos_for, result_stems
from facespace.morphing.sitters import Paths, Sitter, Supervisor, as_paths, read_sitters, usable

Amounts = float | Sequence[float] | None
MAX_LEVELS = 200  # a photo's versions are in memory together


def write_transforms(
    photos: Paths,
    start: str | Path,
    end: str | Path,
    out: str | Path,
    finish: Finish | None = None,
    *,
    shape: Amounts = 1,
    colour: Amounts = None,
    align: str | None = None,
    smooth: bool = False,
    match_luminance: bool = False,
    match_sharpness: bool | None = None,
    source: PointSource | None = None,
    scheme: Scheme | None = None,
    supervisor: Supervisor | None = None,
) -> list[Path]:
    """Add levels of the difference between two groups' averages to each face, and return the pictures' files.

    `start` and `end` are folders, or saved averages. `colour` follows `shape` unless it is given.
    """
    out, supervisor = Path(out), supervisor or Supervisor()
    levels = _paired(_listed(shape) or [1.0], _listed(colour), "shape", "colour")
    endings = [_ending(shape=s, colour=None if c == s else c) for s, c in levels] if levels != [(1, 1)] else [""]
    groups = {role: Path(path) for role, path in (("from", start), ("to", end))}
    members = {role: photos_for([path], out) for role, path in groups.items()}
    stems = result_stems(as_paths(photos), out, endings, members["from"] + members["to"])

    with manifest.Manifest(out / manifest.NAME, "transform", supervisor.warn) as record:
        found = read_sitters([*stems, *members["from"], *members["to"]], source, supervisor, scheme)
        sitters = usable(list(stems), found)
        sides = {role: usable(members[role], found, path) for role, path in groups.items()}
        before, after = (average_of(side, supervisor, smooth=smooth) for side in sides.values())
        change = transforms.Transform(before, after, smooth, sitters[0].face.scheme)

        def edit(face: Portrait, shape: float, colour: float) -> Portrait:
            return change.apply(*face, shape, colour)

        versions = [
            Version(ending, {"shape": s, "colour": c, **groups, "smooth": smooth}, partial(edit, shape=s, colour=c))
            for ending, (s, c) in zip(endings, levels, strict=True)
        ]
        series = Series(sitters, versions, finish or Finish(), supervisor, align, match_luminance, match_sharpness)
        return series.write(stems, record, _record_groups(out, sides))


def write_stimuli(
    photos: Paths,
    out: str | Path,
    finish: Finish | None = None,
    *,
    shape_of: str | Path | None = None,
    caricature: Amounts = None,
    norm: str | Path | None = None,
    symmetry: Amounts = None,
    symmetry_colour: Amounts = None,
    align: str | None = None,
    smooth: bool = False,
    match_luminance: bool = False,
    match_sharpness: bool | None = None,
    source: PointSource | None = None,
    scheme: Scheme | None = None,
    supervisor: Supervisor | None = None,
) -> list[Path]:
    """Reshape, caricature, symmetrise and finish each face, in that order, and return the pictures' files.

    `shape_of` and `norm` are photos, or folders that stand for their mean shape; the norm is by default the set's own.
    Every level of `caricature` is made at every level of `symmetry`.
    """
    out, supervisor, given = Path(out), supervisor or Supervisor(), as_paths(photos)
    if norm is not None and caricature is None:
        raise InputError("a norm is what a caricature departs from; give the caricature's amount too")
    levels = _stimulus_levels(_listed(caricature), _listed(symmetry), _listed(symmetry_colour))
    groups = {role: Path(path) for role, path in (("shape_of", shape_of), ("norm", norm)) if path is not None}
    members = {role: photos_for([path], out) for role, path in groups.items()}
    others = [photo for group in members.values() for photo in group]
    stems = result_stems(given, out, list(levels), others)

    with manifest.Manifest(out / manifest.NAME, "stimuli", supervisor.warn) as record:
        found = read_sitters([*stems, *others], source, supervisor, scheme)
        sitters = usable(list(stems), found)
        models = {role: usable(members[role], found, path) for role, path in groups.items()}
        if caricature is not None and norm is None:
            if len(sitters) == 1:
                raise InputError("one face is its own mean; give the norm that its caricature departs from")
            models["norm"] = sitters
        shapes = {role: mean_shape(np.array([one.points for one in group])) for role, group in models.items()}
        edit = partial(_edited, shapes=shapes, smooth=smooth, scheme=sitters[0].face.scheme)
        shared = {"shape_of": None, "norm": None, **groups, "smooth": smooth}
        versions = [Version(ending, {**level, **shared}, partial(edit, **level)) for ending, level in levels.items()]
        series = Series(sitters, versions, finish or Finish(), supervisor, align, match_luminance, match_sharpness)
        return series.write(stems, record, _record_groups(out, models))


def _edited(
    face: Portrait,
    *,
    shapes: dict[str, np.ndarray],
    smooth: bool,
    scheme: Scheme,
    caricature: float,
    symmetry: float,
    symmetry_colour: float,
) -> Portrait:
    if "shape_of" in shapes:
        face = transforms.reshape(*face, shapes["shape_of"], smooth, scheme)
    if caricature:
        face = transforms.caricature(*face, shapes["norm"], caricature, smooth, scheme)
    if symmetry or symmetry_colour:
        face = transforms.symmetrise(*face, smooth, scheme, shape=symmetry, colour=symmetry_colour)
    return face


def _stimulus_levels(
    caricatures: list[float], symmetries: list[float], colours: list[float]
) -> dict[str, dict[str, float]]:
    """The amounts of each version, by the ending of its name. Plain full symmetry adds none."""
    pairs = _paired(symmetries or [0.0], colours or np.clip(symmetries, 0, 1).tolist(), "symmetry", "its colour")
    named = bool(symmetries or colours) and pairs != [(1, 1)]
    levels = {}
    for amount, (shape, colour) in product(caricatures or [0.0], pairs):
        ending = _ending(
            caricature=amount if caricatures else None,
            symmetry=shape if named else None,
            colour=colour if named and colour != np.clip(shape, 0, 1) else None,
        )
        levels[ending] = {"caricature": amount, "symmetry": shape, "symmetry_colour": colour}
    _check_count(len(levels))
    return levels


def _listed(amounts: Amounts) -> list[float]:
    listed = [] if amounts is None else (np.ravel(amounts) + 0.0).tolist()  # adding 0 turns -0 into 0
    check_amounts(*listed)
    _check_count(len(listed))
    return listed


def _check_count(levels: int) -> None:
    if levels > MAX_LEVELS:
        raise InputError(f"{levels} levels are over the limit of {MAX_LEVELS} in one run")


def _paired(shapes: list[float], colours: list[float], of_shape: str, of_colour: str) -> list[tuple[float, float]]:
    """(shape, colour) for each level, once. One amount goes with all of the other's; colour follows if it has none."""
    colours = colours or shapes
    if len(shapes) != len(colours) and 1 not in (len(shapes), len(colours)):
        counts = f"{of_shape} has {len(shapes)} levels and {of_colour} has {len(colours)}"
        raise InputError(f"{counts}; give as many of each, or one that serves for all")
    both = np.column_stack(np.broadcast_arrays(shapes, colours))
    return list(dict.fromkeys(map(tuple, both.tolist())))


def _ending(**amounts: float | None) -> str:
    """Such as `_shape-0.5_colour0`."""
    return "".join(f"_{name}{amount:.10g}" for name, amount in amounts.items() if amount is not None)


def _record_groups(out: Path, groups: dict[str, list[Sitter]]) -> manifest.Row:
    rows = {role: [sitter.record("source") for sitter in group] for role, group in groups.items()}
    return manifest.record_groups(out, rows) if rows else {}
