"""Filling a set's folder from its publisher, a mirror, a local folder or its stand-in, or recording it as missing."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from facespace.datasets.dataset import Dataset, Source, load_dataset
from facespace.datasets.local import copy_local, folder_digest
from facespace.datasets.record import RECORD, write_missing
from facespace.datasets.unpack import unpack, verify
from facespace.errors import InputError, check_choice
from facespace.formats.files import staged, write_json
from facespace.workspace.download import DownloadError, by_hand, obtain
from facespace.workspace.root import mirror, scratch


def fetch_set(entry: dict[str, Any], synthetic: dict[str, int] | None, out: Path) -> None:
    """Fill `out`, which is named after the set, as its `entry` under `datasets` in the params says.

    With `synthetic`, the number of people in each stand-in, nothing is downloaded. A failed download is reported and
    recorded, so that the stages which do not need the set can run.
    """
    name = out.name
    for key in entry:
        check_choice(f"key of datasets.{name}", key, ["module", "variant", "prepare"])
    if "module" not in entry:
        raise InputError(f"datasets.{name} needs a `module`: the one that defines its DATASET")
    dataset, variant = load_dataset(entry["module"]), entry.get("variant", "auto")
    check_choice(f"variant of {name}", variant, ["auto", *dataset.variants])

    if dataset.folder:
        _fill(out, "own", dataset.credit, lambda draft: copy_local(dataset, draft))
    elif synthetic is None:
        variant = choose_variant(dataset) if variant == "auto" else variant
        try:
            fetch(dataset, variant, out)
        except DownloadError as error:
            advice = _advice(name, dataset.variants[variant])
            print(f"warning: {error}\n{advice}", file=sys.stderr)
            write_missing(out, dataset.credit, advice, retry=True)
    elif (stand_in := dataset.stand_in) and (people := synthetic.get(name)):
        credit = f"Synthetic stand-in for {name}, drawn by facespace."
        _fill(out, "synthetic", credit, lambda draft: stand_in(draft, people))
    else:
        reason = f"The set {name} is left out: this profile downloads nothing, and draws no stand-in for it."
        write_missing(out, dataset.credit, reason, retry=False)


def choose_variant(dataset: Dataset) -> str:
    """The publisher's whole set, unless the mirror holds another variant and not that one."""
    folder = mirror()
    for variant, source in dataset.variants.items():
        if folder and all((folder / name).is_file() for name in source.files):
            return variant
    return next(iter(dataset.variants))


def fetch(dataset: Dataset, variant: str, out: Path) -> None:
    """Fill `out` with a variant's used files, once they are verified, and with a record of where they came from.

    A bad download is a `DownloadError`, and a bad file in the mirror a plain `InputError`.
    """
    source = dataset.variants[variant]
    archives = {obtain(name, address, scratch("downloads")): address for name, address in source.files.items()}
    with staged(out) as draft:
        draft.mkdir()
        for archive, address in archives.items():
            with _refusing({archive: address}):
                unpack(archive, source.used, draft)
        failed = _add_optional(source, draft)
        with _refusing(archives):
            found = verify(source, draft)
        retry = {"retry": True} if failed else {}
        write_json(draft / RECORD, {"variant": variant, "credit": dataset.credit, **found, **retry})
    if "note" in found:
        print(f"note: {found['note']}", file=sys.stderr)


def _add_optional(source: Source, draft: Path) -> list[str]:
    """Unpack the optional files that can be had, and name the published ones that cannot."""
    failed = []
    for name, address in source.optional.items():
        try:
            archive = obtain(name, address, scratch("downloads"))
            with _refusing({archive: address}):
                unpack(archive, source.used, draft)
        except DownloadError as error:
            if address:
                print(f"warning: {error}", file=sys.stderr)
                failed.append(name)
    return failed


@contextmanager
def _refusing(archives: dict[Path, str | None]) -> Iterator[None]:
    """Blame the block's failure on `archives`. Downloaded ones are deleted, or they would block good ones."""
    try:
        yield
    except InputError as error:
        downloads = [archive for archive in archives if archive.parent != mirror()]
        for archive in downloads:
            archive.unlink()
        origins = [f"{path.name} from {archives[path]}" if path in downloads else str(path) for path in archives]
        kind = DownloadError if len(downloads) == len(archives) else InputError
        raise kind(f"{', '.join(origins)}: {error}. {by_hand(', '.join(path.name for path in archives))}") from error


def _advice(name: str, source: Source) -> str:
    """What the record of a failed download says. It holds no path and no cause, which differ between tries."""
    files = ", ".join(f"{file} ({address or 'not published'})" for file, address in source.files.items())
    return (
        f"The set {name} is missing, as it could not be downloaded. "
        f"Try again later, or put {files} in a folder and set FACESPACE_MIRROR to that folder."
    )


def _fill(out: Path, variant: str, credit: str, write: Callable[[Path], None]) -> None:
    with staged(out) as draft:
        draft.mkdir()
        write(draft)
        write_json(draft / RECORD, {"variant": variant, "credit": credit, "digest": folder_digest(draft)})
