"""Running one or several models over a labelled set."""

from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np

from facespace.errors import InputError, blame
from facespace.formats.images import read_image
from facespace.formats.labelled import Labels, read_labels
from facespace.geometry.schemes import NAMES, Scheme, load_scheme
from facespace.geometry.scores import labelled, scored
from facespace.landmarks.comparison import Evaluation
from facespace.landmarks.cost import network_cost
from facespace.landmarks.evaluation import Outcome, assess_photo, shared_scheme
from facespace.landmarks.find import FaceFinder
from facespace.landmarks.shipped import model_path
from facespace.landmarks.subsets import TESTS, subset_of
from facespace.parallel import in_parallel

Faces = list[tuple[Path, np.ndarray]]
Photos = dict[Path, dict[int, np.ndarray]]  # each photo's faces, by their numbers from 1


def _refuse(fault: str) -> None:
    raise InputError(fault)


def evaluate(
    labels: str | Path,
    *models: str | Path,
    detector: str | Path = "small",
    scheme: Scheme | str | Path | None = None,
    seed: int = 0,
    on_fault: Callable[[str], None] = _refuse,
    watch: Callable[[Iterable[Any], int], Iterable[Any]] = lambda results, count: results,
) -> Evaluation:
    """Score `models`, or `accurate`, on a folder of photos with landmark files, or on a file of labels.

    A face that cannot be scored is an error, unless `on_fault` is given: that is told why, and the face is left out
    for every model. `scheme` says what the labels' points are. `watch` may wrap the photos in a progress bar.
    """
    labels, names = Path(labels), [str(model) for model in models or ["accurate"]]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"the model {repeated[0]} is given twice")
    paths = {name: model_path(name) for name in names}
    finders = {name: FaceFinder(path, detector, threads=1) for name, path in paths.items()}
    read = read_labels(labels)
    for fault in read.faults:
        on_fault(fault)
    faces, notes = _test_faces(read.faces) if labels.is_dir() else (read.faces, [])
    with blame(labels):
        schemes = [finder.model.scheme for finder in finders.values()]
        shared = shared_scheme(_scheme_of(read, scheme, schemes), *schemes)
    if shared.unscored:
        notes.append(f"{shared.count - len(shared.unscored)} of the labels' {shared.count} points are scored.")
    photos = _usable(faces, shared, on_fault)

    def assess(photo: Path) -> dict[str, list[Outcome]] | InputError:
        try:
            with blame(photo):
                image, truths = read_image(photo), list(photos[photo].values())
                return {name: assess_photo(finder, image, truths, scheme=shared) for name, finder in finders.items()}
        except InputError as error:
            return error

    done = {}
    for result, photo in zip(watch(in_parallel(assess, photos), len(photos)), photos, strict=True):
        if isinstance(result, InputError):
            on_fault(str(result))
        else:
            done[photo] = result
    if not done:
        raise InputError(f"{labels}: no face could be scored")
    return Evaluation(
        photos=[photo for photo in done for _ in photos[photo]],
        numbers=[number for photo in done for number in photos[photo]],
        outcomes={name: [outcome for result in done.values() for outcome in result[name]] for name in names},
        costs={name: network_cost(paths[name], finder.model.size) for name, finder in finders.items()},
        scheme=shared,
        seed=seed,
        notes=read.notes + notes,
    )


def _test_faces(faces: Faces) -> tuple[Faces, list[str]]:
    """A folder that holds 300-W's test faces is scored without its training faces and their mirrored copies."""
    subsets = [subset_of(photo) for photo, _ in faces]
    kept = [face for face, subset in zip(faces, subsets, strict=True) if subset not in ("training", "mirrored")]
    if len(kept) == len(faces) or not set(subsets) & set(TESTS):
        return faces, []
    return kept, [f"This is 300-W's layout: its {len(faces) - len(kept)} training faces and copies are left out."]


def _scheme_of(labels: Labels, given: Scheme | str | Path | None, models: list[Scheme]) -> Scheme:
    """The labels' scheme: the one given, or a user's model's if it has as many points, or else their own."""
    if not labels.faces:
        raise InputError("no face could be scored")
    own = labels.scheme
    if given is None:
        alike = (scheme for scheme in models if scheme.count == own.count and scheme.name not in NAMES)
        return next(alike, own)
    scheme = given if isinstance(given, Scheme) else load_scheme(given)
    if scheme.count not in {len(points) for _, points in labels.faces}:
        raise InputError(f"the labels have {own.count} points and the scheme {scheme.name} has {scheme.count}")
    return scheme


def _usable(faces: Faces, scheme: Scheme, on_fault: Callable[[str], None]) -> Photos:
    """The faces that have the scheme's points, and enough of them labelled to say where and how large they are."""
    photos: Photos = {}
    seen: Counter[Path] = Counter()
    for photo, points in faces:
        seen[photo] += 1
        if len(points) != scheme.count:
            on_fault(f"{photo}: face {seen[photo]} has {len(points)} points, not {scheme.count}")
        elif labelled(scored(points, scheme)).sum() < min(2, scheme.count):
            on_fault(f"{photo}: too few of the scored points of face {seen[photo]} are labelled")
        else:
            photos.setdefault(photo, {})[seen[photo]] = points
    return photos
