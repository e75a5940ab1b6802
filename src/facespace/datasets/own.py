"""A user's own labelled photos, checked and cached for training."""

import hashlib
import json
import os
import re
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from facespace.datasets.caching import face_entry, write_cache
from facespace.datasets.dataset import Sample, hold_out
from facespace.errors import InputError, blame
from facespace.formats.files import digest
from facespace.formats.images import read_image
from facespace.formats.labelled import Labelled, read_labels
from facespace.geometry.align import move
from facespace.geometry.regions import region_of, region_to_crop
from facespace.geometry.schemes import Scheme, load_scheme
from facespace.landmarks.find import face_finder
from facespace.parallel import in_parallel
from facespace.workspace.code import code_digest
from facespace.workspace.root import scratch, workspace_root

FACE, CONTEXT = 200, 1.9
FARTHEST_OUTSIDE = 0.25  # of the picture's size; labellers do place points a little beyond its edge
TEST_FOLDER = r"(?i)(^|/)test(set|ing)?/"


def prepare_own(path: str | None, scheme: str | None, group: str | None, test: str | None, validation: float) -> Path:
    """The cache of a labelled set, made unless the same photos, labels and settings already have one."""
    from filelock import FileLock

    if path is None:
        raise InputError("say where your labelled photos are: own_data=PATH")
    source = workspace_root() / path
    read = read_labels(source)
    for note in read.notes:
        warnings.warn(note, stacklevel=1)
    layout = load_scheme(scheme, workspace_root()) if scheme else read.scheme
    with blame("dataset.group or dataset.test", re.error):
        patterns = group and re.compile(group), re.compile(test or TEST_FOLDER)
    folder = source if source.is_dir() else source.parent
    samples, contents = _checked(read.faces, read.faults, layout, folder, *patterns)
    samples = hold_out(samples, validation, "val")
    if sum(sample.split == "train" for sample in samples) < 2 or layout.count < 3:
        raise InputError(
            f"{source}: training needs at least 3 points a face, and 3 photos or groups outside the test set"
        )
    never = ~np.any([np.isfinite(sample.points[:, 0]) for sample in samples if sample.split == "train"], 0)
    if never.any():
        raise InputError(f"{source}: point {never.argmax()} is labelled in no training face, so it cannot be learned")

    labels = [(contents[s.photo], s.points.tolist(), s.split) for s in samples]
    content = hashlib.sha256(json.dumps([labels, layout.to_dict()]).encode()).hexdigest()
    out = scratch("own") / f"{content[:20]}-{code_digest([__name__])}"
    out.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{out}.lock"):
        if not out.exists():
            record = {"variant": "own", "credit": "The user's own data.", "digest": content, "start": _start(samples)}
            write_cache(out, in_parallel(partial(face_entry, face=FACE, context=CONTEXT), samples), layout, record)
    return out


def inputs_digest(path: str, scheme: str | None) -> str:
    """A digest of the photos, labels and scheme, which may all lie outside the workspace."""
    read = read_labels(source := workspace_root() / path)
    faces, faults = read.faces, read.faults
    files = {photo for photo, _ in faces} | {workspace_root() / str(scheme)}
    listing = [(os.path.relpath(photo, source), points.tolist()) for photo, points in faces]
    labels = hashlib.sha256(repr(listing).encode()).hexdigest()
    return f"{digest(filter(Path.is_file, files))} {labels} {len(faults)}"


def _checked(
    faces: list[Labelled], faults: list[str], scheme: Scheme, folder: Path, group: Any, test: re.Pattern[str]
) -> tuple[list[Sample], dict[Path, str]]:
    """The samples and each photo's digest, or one error that lists every fault."""

    def inspect(photo: Path) -> tuple[str, tuple[int, ...]] | InputError:
        try:
            image = read_image(photo)
        except InputError as error:
            return error
        return hashlib.sha256(image.data).hexdigest(), image.shape[1::-1]

    photos = list(dict.fromkeys(photo for photo, _ in faces))
    seen = dict(zip(photos, in_parallel(inspect, photos), strict=True))
    faults += [str(result) for result in seen.values() if isinstance(result, InputError)]
    samples, contents = [], {}
    firsts: dict[str, Sample] = {}
    for photo, points in faces:
        if len(points) != scheme.count:
            faults.append(f"{photo}: {len(points)} points, where the scheme has {scheme.count}")
        if isinstance(result := seen[photo], InputError):
            continue
        contents[photo], size = result
        outside = np.nan_to_num(np.maximum(-points, points - size) / size).max(1)
        if outside.max() > FARTHEST_OUTSIDE:
            faults.append(f"{photo}: point {outside.argmax()} lies far outside the {size[0]}x{size[1]} picture")
        name = photo.relative_to(folder).as_posix() if photo.is_relative_to(folder) else photo.as_posix()
        match = group.search(name) if group else None
        if group and not match:
            faults.append(f"{photo}: dataset.group finds nothing in {name!r}")
        sample = Sample(photo, points, match[0] if match else contents[photo], "test" if test.search(name) else "train")
        for kind, key in {"group": sample.group, "photo": contents[photo]}.items():
            twin = firsts.setdefault(key, sample)
            if (twin.split, twin.group) != (sample.split, sample.group) and (kind == "photo" or group):
                faults.append(f"{photo}: the same {kind} as {twin.photo}, which may be on the other side of a split")
        samples.append(sample)
    if faults:
        raise InputError(f"the data has {len(faults)} fault{'s' * (len(faults) > 1)}:\n  " + "\n  ".join(faults))
    return samples, contents


def _start(samples: list[Sample]) -> list[list[float]] | None:
    """Where these points lie in the region of a found face, so that the trained model can take over from the finder."""
    finder, places = face_finder("fast"), []
    training = [sample for sample in samples if sample.split == "train" and np.isfinite(sample.points).any()]
    for sample in training[:: max(1, len(training) // 40)]:
        own = region_of(sample.points[np.isfinite(sample.points[:, 0])])
        regions = [finder.model.region(face.points) for face in finder.find(read_image(sample.photo))]
        if near := [region for region in regions if np.hypot(*(region - own)[:2]) < 0.6 * region[2]]:
            places.append(move(region_to_crop(near[0], (1, 1)), sample.points))
    return np.nanmedian(places, 0).round(4).tolist() if places and np.isfinite(places).any(0).all() else None
