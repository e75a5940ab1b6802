"""Chernoff galleries: scikit-learn's wine table and, on the real data, book subjects."""

from sklearn.datasets import load_wine

from facespace.chernoff.faces import ChernoffFaces
from facespace.chernoff.fidelity import fidelity
from facespace.chernoff.gallery import to_html
from facespace.chernoff.mappings import MAPPINGS
from facespace.datasets.fetch import provenance
from facespace.datasets.readers import read_subjects
from facespace.datasets.subjects import embed_subjects
from facespace.figures.faces import beside_scatter, rows_of_faces, sheet_figure
from facespace.figures.section import Section
from facespace.workspace.settings import stage

WINE = {"variant": "whole", "credit": "Wine: Forina et al., from the UCI repository, as scikit-learn ships it."}

with stage() as (params, (trained, books, out, metrics)):
    settings, seed, decoder = params["chernoff"], params["seed"], trained / "model.npz"
    has_books = provenance(books)["variant"] != "synthetic"
    sources = [provenance(trained), WINE, *[provenance(books)] * has_books]
    section = Section(out, "Chernoff faces", "Each row of a table becomes a face, through the decoder.", sources)
    caption = "On 16 independent normal columns. Part movement is for 2 standard deviations, in face widths."
    section.table("fidelity", {name: fidelity(name, decoder, seed) for name in MAPPINGS}, caption)

    data = load_wine(as_frame=True)
    wine = data.data.assign(cultivar=[f"cultivar {number + 1}" for number in data.target])
    faces = ChernoffFaces.fit(wine, group="cultivar", decoder=decoder)
    some = wine.groupby("cultivar").sample(8, random_state=seed)
    section.figure(
        "wine.png", sheet_figure(faces.drawing(some).sheet(8)), "Eight wines of each cultivar, and the legend."
    )
    section.page("wine.html", to_html(faces.drawing(wine, "Wine")), "The gallery of all 178 wines.")

    table = data.data
    if has_books:

        def is_drama(subject: str) -> bool:
            return "drama" in subject.lower()

        def is_kept(subject: str, count: int) -> bool:
            return count >= settings["min_drama_books" if is_drama(subject) else "min_books"]

        table = embed_subjects(read_subjects(books), is_kept)
        faces = ChernoffFaces.fit(table, decoder=decoder)
        drama = table[table.index.map(is_drama).to_numpy(bool)]
        figure = beside_scatter(faces.points(drama), drama.index, drama.to_numpy()[:, :2], table.to_numpy()[:, :2])
        section.figure("drama.png", figure, 'Subjects containing "drama", marked on the first two dimensions.')
        drawing = faces.drawing(table.sample(settings["sample"], random_state=seed))
        section.figure("subjects.png", sheet_figure(drawing.sheet(8, legend=False)), "A random sample of subjects.")
        section.page("subjects.html", to_html(faces.drawing(table, "Book subjects")), "The gallery of all subjects.")

    some = table.sample(8, random_state=seed)
    rows = [ChernoffFaces.fit(table, name, decoder=decoder).points(some) for name in MAPPINGS]
    section.figure("mappings.png", rows_of_faces(rows, MAPPINGS), "The same eight rows under the four mappings.")
    section.save(metrics)
