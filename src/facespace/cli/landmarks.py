"""`facespace landmarks`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from facespace.cli import options
from facespace.cli.batch import Batch, check_outputs, extended, output_stems, progress, tell
from facespace.errors import InputError, check_choice


def landmarks(
    inputs: Annotated[list[Path], Argument(help="Photos, videos, or folders of them.", show_default=False)],
    out: Annotated[Path, Option(metavar="DIR", help="Where the landmark files go.")],
    format: Annotated[str, Option(metavar="pts|tem|json|csv|tps", help="A video gets JSON, or else CSV.")] = "pts",
    overlay: Annotated[bool, Option("--overlay", help="Also save each input with its points drawn on.")] = False,
    model: options.Model = "accurate",
    detector: options.Detector = "small",
    detect: options.Detect = False,
    box: Annotated[list[str] | None, Option(metavar="L,T,R,B", help="A face's box, in every photo.")] = None,
    boxes: Annotated[Path | None, Option(metavar="TABLE", help="Boxes: image, left, top, right, bottom.")] = None,
    min_face: Annotated[float | None, Option(metavar="PIXELS", min=12, help="The smallest face to look for.")] = None,
    pupils: Annotated[bool, Option("--pupils", help="Write WebMorph's dlib70: the pupils, then the 68.")] = False,
) -> None:
    """Find every face's points in photos and videos."""
    from facespace.formats import images, video
    from facespace.landmarks.find import face_finder
    from facespace.landmarks.marking import FORMATS, mark_photo

    check_choice("format", format := format.lower(), FORMATS)
    files = list(dict.fromkeys(images.photos_in(*inputs, suffixes=images.READABLE | video.READABLE)))
    videos = [file for file in files if file.suffix.lower() in video.READABLE]
    photos, stems = [file for file in files if file not in videos], output_stems(files, inputs, out)
    if videos and (box or boxes):
        raise InputError(f"{videos[0]}: boxes are for photos; in a video, faces are found and followed")
    drawn = {file: extended(stems[file], ".overlay.mp4" if file in videos else ".overlay.jpg") for file in files}
    check_outputs(drawn.values() if overlay else [], files)
    listed = _listed_boxes(boxes, photos) if boxes else {}
    common = [options.numbers(text, ",", "L,T,R,B", "--box") for text in box] if box else None
    finder = face_finder(model, detector, 1 if len(photos) > 1 else None)

    def mark(photo: Path) -> int:
        if boxes and photo not in listed and not common:
            raise InputError(f"{boxes} lists no box for it")
        marks = mark_photo(
            photo,
            stems[photo],
            finder,
            format=format,
            overlay=drawn[photo] if overlay else None,
            boxes=listed.get(photo, common),
            min_face=min_face,
            detect=detect,
            refresh=(model, detector) != ("accurate", "small"),
            pupils=pupils,
        )
        for note in marks.notes:
            tell(note)
        return len(marks.faces)

    def follow(clip: Path) -> int:
        from facespace.landmarks.videos import mark_video

        target, copy = extended(stems[clip], ".json" if format == "json" else ".csv"), drawn[clip] if overlay else None
        return mark_video(clip, target, finder, overlay=copy, min_face=min_face, pupils=pupils, progress=progress)

    with Batch() as batch:
        counts = [count for _, count in batch.run(mark, photos, "Finding faces")]
        for clip in videos:
            try:
                counts.append(follow(clip))
            except InputError as error:
                batch.fail(error)
        if counts:
            faces = f"{sum(counts)} face{'s' * (sum(counts) != 1)}"
            tell(f"{faces} in {len(counts)} of {len(files)} files, written to {out}")


def _listed_boxes(table: Path, photos: list[Path]) -> dict[Path, list[list[float]]]:
    from facespace.formats.listings.sheets import read_boxes

    listed, notes = read_boxes(table, photos)
    for note in notes:
        tell(f"{table}: {note}")
    return listed
