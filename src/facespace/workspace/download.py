"""Getting one published file, from the mirror if it is there."""

from pathlib import Path

from facespace.errors import InputError
from facespace.workspace.root import mirror


def by_hand(names: str) -> str:
    """The advice that follows a failed download."""
    return f"Put a good copy of {names} in {mirror() or 'a folder, set FACESPACE_MIRROR to that folder,'} and rerun."


def obtain(name: str, address: str | None, folder: Path, sha256: str | None = None) -> Path:
    """The mirror's file `name`, or else the one in `folder`, downloaded with progress and retries if need be."""
    import pooch

    copies = mirror()
    if copies and (copies / name).is_file():
        if sha256 and sha256 != pooch.file_hash(str(copies / name)):
            raise InputError(f"{copies / name}: the contents are not the published ones. {by_hand(name)}")
        return copies / name
    if address is None:
        raise InputError(f"{name}: this variant is not published. {by_hand(name)}")
    store = pooch.create(folder, "", registry={name: sha256}, urls={name: address}, retry_if_failed=3)
    try:
        return Path(store.fetch(name, downloader=pooch.HTTPDownloader(progressbar=True, chunk_size=2**16, timeout=60)))
    except (OSError, ValueError) as error:
        raise InputError(f"{name}: the download from {address} failed: {error}. {by_hand(name)}") from error
