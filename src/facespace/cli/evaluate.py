"""`facespace evaluate`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from facespace.cli import options
from facespace.cli.batch import Batch, check_outputs, print_scores, progress, tell
from facespace.errors import InputError

if TYPE_CHECKING:
    from facespace.landmarks.comparison import Evaluation

Models = Annotated[
    list[str] | None,
    Option("--model", metavar="NAME|PATH", help="A landmark model, by default accurate. Give several to compare them."),
]


def evaluate(
    labelled: Annotated[Path, Argument(help="A folder of photos with landmark files, or one file of labels.")],
    models: Models = None,
    detector: options.Detector = "small",
    scheme: options.SchemeFile = None,
    errors: Annotated[Path | None, Option(metavar="FILE.csv", help="Save each face's errors.")] = None,
    seed: Annotated[int, Option(min=0, help="Seeds the bootstrap that compares models.")] = 0,
    as_json: Annotated[bool, Option("--json", help="Print JSON in place of tables.")] = False,
) -> None:
    """Score models on labelled photos, and compare them face by face."""
    from facespace.landmarks import evaluate as library

    if errors:
        check_outputs([errors], [labelled], [".csv"])
        _check_not_beside_a_photo(errors)
    with Batch() as batch:
        result = library.evaluate(
            labelled,
            *models or [],
            detector=detector,
            scheme=scheme,
            seed=seed,
            on_fault=batch.fail,
            watch=lambda photos, count: progress(photos, "Scoring", count),
        )
        for note in result.notes:
            tell(note)
        if as_json:
            print(json.dumps(result.to_dict(), indent=1))
        else:
            _print_tables(result)
        if errors:
            result.write_errors(errors)


def _check_not_beside_a_photo(table: Path) -> None:
    """`a.csv` beside `a.jpg` is, or would become, that photo's landmark file."""
    from facespace.formats.images import READABLE

    if any(path.suffix.lower() in READABLE and table.stem in (path.stem, path.name) for path in table.parent.glob("*")):
        raise InputError(f"{table}: it would be taken for a photo's labels; choose another name")


def _print_tables(result: "Evaluation") -> None:
    for index, (model, scores) in enumerate(result.scores.items()):
        parameters, work = (scores["cost"][count] / 1e6 for count in ("parameters", "multiply_adds"))
        print("\n" * bool(index) + f"{model}: {parameters:,.2f} M parameters, {work:,.1f} M multiply-adds a pass\n")
        subsets = {f"{name}, {way}": row for name, ways in scores["by_subset"].items() for way, row in ways.items()}
        print_scores(scores["overall"] | subsets)
        print()
        print_scores(scores["by_trait"])
    first = next(iter(result.scores))
    for model, ways in result.differences.items():
        print(f"\n{model} minus {first}, face by face, with a 95% interval from low to high\n")
        rows: dict[str, Any] = {f"{name}, {way}": row for way, own in ways.items() for name, row in own.items()}
        print_scores(rows)
