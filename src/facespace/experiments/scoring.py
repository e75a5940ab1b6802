"""`make scores`: the stages `landmarks` and `portrait` on the shipped files, for `release/scores.yaml`.

The run's own results would not do: a refused network is not the one that ships, and the search around the networks
may change without a new run.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from facespace.errors import InputError
from facespace.experiments.record import SHIPPED, Tables, md5, read_yaml, write_yaml
from facespace.figures.section import Section
from facespace.landmarks.find import FaceFinder
from facespace.studies import finding, heads

SCORED = ("finder", "fast", "accurate", "portrait")


def score_shipped(workspace: Path, release: Path) -> None:
    """Score on the data that `workspace` has fetched, and note which files were scored."""
    raw, needed = workspace / "data/raw", ("w300", "wflw", "wider", "london", "canada", "imm")
    if absent := [name for name in needed if not (raw / name).is_dir()]:
        raise InputError(f"{workspace}: it has not fetched {', '.join(absent)}; run `dvc repro fetch` there first")
    w300, wflw, wider, london, canada, imm = (raw / name for name in needed)
    params = read_yaml(workspace / "params.yaml")
    validation = {name: params["datasets"][name]["prepare"]["validation"] for name in ("w300", "wider", "london")}
    hard_faces, infants = params["landmarks"]["hard_faces"], params["landmarks"]["infants"].split()
    accurate, fast, portrait = (FaceFinder(name, threads=1) for name in ("accurate", "fast", "portrait"))

    with TemporaryDirectory() as folder:
        out, finders = Path(folder), {"accurate": accurate, "fast": fast}
        of_68 = _tables(finding.study(finders, w300, wflw, wider, validation, hard_faces, infants, out))
        finders = {"portrait": portrait, "68 points": accurate}
        of_189 = _tables(heads.study(finders, london, canada, imm, validation["london"], out))
    files = {name: md5(SHIPPED[name]) for name in SCORED}
    write_yaml(release / "scores.yaml", {"files": files, "landmarks": of_68, "portrait": of_189})


def _tables(section: Section) -> Tables:
    """The section's tables in plain, rounded numbers, as it would save them."""
    return {item["name"]: item["rows"] for item in section.items if item["kind"] == "table"}


if __name__ == "__main__":
    try:
        score_shipped(Path(sys.argv[1]), Path(sys.argv[2]))
    except InputError as error:
        sys.exit(f"error: {error}")
