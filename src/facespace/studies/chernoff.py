"""Chernoff galleries: scikit-learn's wine table and, where the catalogue is there, book subjects."""

from pathlib import Path

import pandas as pd
from sklearn.datasets import load_wine

from facespace.chernoff.faces import ChernoffFaces
from facespace.chernoff.fidelity import fidelity
from facespace.chernoff.gallery import to_html
from facespace.chernoff.mappings import MAPPINGS
from facespace.chernoff.space import KIND
from facespace.datasets.books import read_subjects
from facespace.datasets.record import provenance
from facespace.datasets.subjects import embed_subjects
from facespace.figures.faces import beside_scatter, rows_of_faces, sheet_figure
from facespace.figures.section import Headline, Section
from facespace.formats import saved

WINE = {"variant": "whole", "credit": "Wine: Forina et al., from the UCI repository, as scikit-learn ships it."}
BOOKS = "The book catalogue"
ACROSS = 8  # faces in a row


def is_drama(subject: str) -> bool:
    """Whether a book's subject names drama."""
    return "drama" in subject.lower()


def subject_table(books: list[list[str]], min_books: int, min_drama_books: int) -> pd.DataFrame:
    """A row for each subject that has enough books."""
    return embed_subjects(books, lambda name, count: count >= (min_drama_books if is_drama(name) else min_books))


def _add_fidelity(section: Section, decoder: Path, seed: int) -> None:
    rows = {name: fidelity(name, decoder, seed) for name in MAPPINGS}
    caption = (
        "Each mapping from rows to faces, on 16 independent normal columns. The rank correlation is between the rows'"
        " distances and the faces'. The strongest column's effect should equal the weakest's. Both are measured on"
        " blurred grey pictures, and then on the points. Part movement is what 2 SD of the weakest column do, as a"
        " share of the face's width."
    )
    section.table("fidelity", rows, caption)
    ours, plain = (rows[name]["picture_rank_correlation"] for name in ("calibrated", "clipped"))
    purpose, measure = "draws a table's rows as faces", "distances' rank correlation"
    section.headlines.append(Headline("Chernoff faces", purpose, measure, "“clipped” mapping", ours, plain, True))


def _add_wine(section: Section, decoder: Path, seed: int) -> pd.DataFrame:
    data = load_wine(as_frame=True)
    wine = data.data.assign(cultivar=[f"cultivar {number + 1}" for number in data.target])
    faces = ChernoffFaces.fit(wine, group="cultivar", decoder=decoder)
    sheet = faces.drawing(wine.groupby("cultivar").sample(ACROSS, random_state=seed)).sheet(ACROSS)
    section.figure("wine.png", sheet_figure(sheet), "Eight wines of each cultivar, and the legend.")
    section.page("wine.html", to_html(faces.drawing(wine, "Wine")), f"The gallery of all {len(wine)} wines.")
    return data.data


def _add_subjects(section: Section, table: pd.DataFrame, decoder: Path, sample: int, seed: int) -> None:
    faces = ChernoffFaces.fit(table, decoder=decoder)
    drama = table[table.index.map(is_drama).to_numpy(bool)]
    figure = beside_scatter(faces.points(drama), drama.index, drama.to_numpy()[:, :2], table.to_numpy()[:, :2])
    caption = "Books' subjects as rows. Those that contain “drama”, each beside its place on the first two columns."
    section.figure("drama.png", figure, caption)
    sheet = faces.drawing(table.sample(sample, random_state=seed)).sheet(ACROSS, legend=False)
    section.figure("subjects.png", sheet_figure(sheet), "A random sample of subjects.")
    section.page("subjects.html", to_html(faces.drawing(table, "Book subjects")), "The gallery of all subjects.")


def study(
    decoder: Path, books: Path, out: Path, seed: int, min_books: int, min_drama_books: int, sample: int
) -> Section:
    """Draw both tables through the exported autoencoder `decoder`."""
    sources = {"Helen": saved.load(decoder, KIND)[0]["source"], "Wine": WINE, BOOKS: provenance(books)}
    section = Section(out, "Chernoff faces", sources)
    section.say("Each row of a table becomes a face, through the autoencoder's second half.")
    _add_fidelity(section, decoder, seed)
    table = _add_wine(section, decoder, seed)
    if section.has(BOOKS):
        table = subject_table(read_subjects(books), min_books, min_drama_books)
        _add_subjects(section, table, decoder, sample, seed)
    some = table.sample(ACROSS, random_state=seed)
    rows = [ChernoffFaces.fit(table, name, decoder=decoder).points(some) for name in MAPPINGS]
    section.figure("mappings.png", rows_of_faces(rows, list(MAPPINGS)), "The same eight rows under each mapping.")
    return section
