"""Write the manual's score tables from the record in `release/`.

python -m tools.manual_tables    # replaces the table under each line `<!-- recorded: NAME -->`
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from facespace.experiments.record import Tables, read_yaml
from facespace.formats.files import write_text

ROOT = Path(__file__).parents[1]
PAGES = (ROOT / "README.md", ROOT / "docs/model-card.md")
MARKED_TABLE = re.compile(r"(<!-- recorded: (\w+) -->\n\n)(?:\|.*\n)+")
MODELS = ("accurate", "fast")
TRAITS = {
    "head turn": "head turn, degrees",
    "skin lightness": "skin lightness, CIE L* of the cheeks",
    "face size": "face size, pixels",
    "blur": "blur, the share of edge strength that survives more blur",
}
GROUPS = ("female", "male", "black", "east asian", "west asian", "white")
Rows = list[Sequence[str]]  # the first is the header


def scores(stage: str) -> Tables:
    """What the shipped networks score in that stage."""
    return read_yaml(ROOT / "release/scores.yaml")[stage]


def _of_both(tables: Tables, label: str, table: str, row: str, column: str, digits: int = 2) -> list[str]:
    """One figure for each of `MODELS`, whose name takes the place of `{}` in `row`."""
    return [label, *(f"{tables[table][row.format(model)][column]:.{digits}f}" for model in MODELS)]


def headline() -> Rows:
    """The README's figures."""
    tables, canada = scores("landmarks"), scores("portrait")["test"]["portrait"]["all 174"]
    return [
        ["", "`accurate`", "`fast`", "`portrait`"],
        ["points", "68", "68", "189, with ears and hairline"],
        [*_of_both(tables, "NME on 300-W's common test set", "test", "{}, whole photo", "nme"), ""],
        [*_of_both(tables, "the same, with each photo at any angle", "any_angle", "{}, whole photo", "nme"), ""],
        [*_of_both(tables, "WFLW's hard faces that are found, %", "wflw", "{}, all", "found_percent", 1), ""],
        ["NME on the Canada portraits", "", "", f"{canada:.2f}"],
    ]


def landmarks() -> Rows:
    """The 68-point models on each set."""
    tables = scores("landmarks")
    return [["", "`accurate`", "`fast`"], *_on_300w(tables), *_on_wflw(tables), *_on_scenes(tables)]


def _on_300w(tables: Tables) -> Rows:
    row, photo = partial(_of_both, tables), "{}, whole photo"
    faces, infants = tables["test"]["fast, whole photo"]["faces"], tables["infants"]["fast"]["faces"]
    return [
        row(f"**300-W's common test set** of {faces:.0f} faces: found, %", "test", photo, "found_percent", 1),
        row("NME from the whole photo", "test", photo, "nme"),
        row("NME from the true boxes", "test", "{}, true boxes", "nme"),
        row("each photo turned by its own angle, all round: found, %", "any_angle", photo, "found_percent", 1),
        row("the same: NME", "any_angle", photo, "nme"),
        row(f"NME of the {infants:.0f} faces that look three or younger (model-labelled)", "infants", "{}", "nme"),
        row("mean absolute error of a coordinate, in the original photos' pixels", "test", photo, "mae_pixels"),
        row("rank correlation of confidence with error", "checks", "{}", "rank_correlation"),
    ]


def _on_wflw(tables: Tables) -> Rows:
    row = partial(_of_both, tables)
    faces, turned, covered = (tables["wflw"][f"fast, {kind}"]["faces"] for kind in ("all", "turned", "covered"))
    return [
        row(f"**WFLW's sample** of {faces:.0f} hard faces: found, %", "wflw", "{}, all", "found_percent", 1),
        row("missed, or NME over 10, %", "wflw", "{}, all", "fr10_percent", 1),
        row("NME from the true boxes", "wflw", "{}, all", "nme_from_true_boxes"),
        row(f"the same for its {turned:.0f} turned faces", "wflw", "{}, turned", "nme_from_true_boxes", 1),
        row(f"its {covered:.0f} partly covered faces: found, %", "wflw", "{}, covered", "found_percent", 1),
        row("each face cut out at the box around its points: found, %", "wflw", "{}, cropped", "found_percent", 1),
    ]


def _on_scenes(tables: Tables) -> Rows:
    row, wider = partial(_of_both, tables), tables["scenes"]["fast"]
    photos = f"**WIDER's {wider['photos']:.0f} validation photos**, with {wider['faces']:.0f} faces from 32 pixels"
    return [
        row(f"{photos}: found, %", "scenes", "{}", "found_percent", 1),
        row("finds where there is no face", "scenes", "{}", "false_faces", 0),
        row("finds in scikit-image's face-free pictures", "checks", "{}", "false_faces", 0),
    ]


def traits() -> Rows:
    """NME in each quarter of a trait."""
    tables = scores("landmarks")
    rows: Rows = [["Trait", "Quarters end at", "`accurate`", "`fast`"]]
    for trait, label in TRAITS.items():
        quarters = [name for name in tables["fast_by_trait"] if name.startswith(trait)]
        ends = ", ".join(name.split()[-1] for name in quarters)
        errors = [", ".join(f"{tables[f'{model}_by_trait'][name]['nme']:.2f}" for name in quarters) for model in MODELS]
        rows.append([label, ends, *errors])
    return rows


def groups() -> Rows:
    """NME by London's own groups. One that is too small to score has no figure."""
    table = scores("portrait")["groups"]
    labels = {"68 points": "`accurate`, the 20 points that both schemes have", "portrait": "`portrait`, 174 points"}
    rows: Rows = [["NME", *(group.title() for group in GROUPS)]]
    for model, label in labels.items():
        cells = [table.get(f"{model}, {group}") for group in GROUPS]
        rows.append([label, *(f"{cell['nme']:.2f} ({cell['faces']:.0f})" if cell else "" for cell in cells)])
    return rows


def hardships() -> Rows:
    """Validation faces, made harder."""
    tables = scores("landmarks")
    rows: Rows = [["Change", "`accurate`: found, %", "NME", "`fast`: found, %", "NME"]]
    for change in tables["fast_hard"]:
        results = [tables[f"{model}_hard"][change] for model in MODELS]
        rows.append([change, *(cell for r in results for cell in (f"{r['found_percent']:.0f}", f"{r['nme']:.2f}"))])
    return rows


def portrait() -> Rows:
    """`portrait` by part, and beside `accurate` where both can do the job."""
    tables = scores("portrait")
    parts = {"all 174": "NME on Canada: all 174 points", "ears": "ears", "hairline": "hairline", "inner": "the rest"}
    rows: Rows = [["", "`portrait`", "`accurate`"]]
    rows += [[label, f"{tables['test']['portrait'][part]:.2f}", ""] for part, label in parts.items()]
    average = "how far Canada's average differs from the one that its labels give: RMS grey levels over head and ears"
    turned = f"NME on IMM's {tables['turned']['portrait']['faces']:.0f} turned heads, on the nine points that all share"
    for label, table, column in ((average, "averages", "rms"), (turned, "turned", "nme")):
        rows.append([label, *(f"{tables[table][model][column]:.2f}" for model in ("portrait", "68 points"))])
    return rows


def trainings() -> Rows:
    """How long each training of the run took."""
    timings, params = (read_yaml(ROOT / "release" / name) for name in ("timings.yaml", "params.yaml"))
    rows: Rows = [["Training", "Epochs", "Samples a second", "Minutes"]]
    for name, timing in timings.items():
        rate, minutes = timing["mean_samples_per_second"], timing["train_minutes"]
        rows.append([f"`{name}`", str(params[name]["epochs"]), f"{rate:,.0f}", f"{minutes:.0f}"])
    return [*rows, ["all", "", "", f"{sum(timing['train_minutes'] for timing in timings.values()):.0f}"]]


TABLES: dict[str, Callable[[], Rows]] = {
    table.__name__: table for table in (headline, landmarks, traits, groups, hardships, portrait, trainings)
}


def markdown(rows: Rows) -> str:
    """A table with labels on the left and figures on the right."""
    rule = "|---|" + "--:|" * (len(rows[0]) - 1) + "\n"
    return "".join([_line(rows[0]), rule, *map(_line, rows[1:])])


def _line(cells: Iterable[str]) -> str:
    return "|" + "".join(f" {cell} |" if cell else " |" for cell in cells) + "\n"


def filled(page: str) -> str:
    """The text of `page` with each marked table written anew."""
    return MARKED_TABLE.sub(lambda match: match[1] + markdown(TABLES[match[2]]()), page)


if __name__ == "__main__":
    for path in PAGES:
        write_text(path, filled(path.read_text("utf-8")))
