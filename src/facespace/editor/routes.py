"""What the page can ask. Photos are named by their numbers, so no request ever gives a path."""

import os
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np
from flask import Blueprint, Response, abort, request

from facespace.editor.album import Album
from facespace.editor.carrying import carry
from facespace.editor.drafts import Draft, point_numbers
from facespace.editor.reading import State
from facespace.geometry.align import as_points

Json = dict[str, Any]


def routes(album: Album) -> Blueprint:
    """The requests under `api/photos`."""
    api, names = Blueprint("api", __name__), _short_names(list(album.photos))

    @api.url_value_preprocessor
    def only_given_photos(_: str | None, values: Json | None) -> None:
        if values and values.get("number", 0) >= len(names):
            abort(404, "There is no such photo.")

    @api.get("")
    def changes() -> Json:
        since, (version, states) = request.args.get("since", 0, int), album.snapshot()
        numbers = [number for number, state in states.items() if state.version > since] if since else range(len(names))
        photos = [_summary(number, names[number], states.get(number)) for number in numbers]
        return {"version": version, "waiting": len(names) - len(states), "photos": photos}

    @api.get("/<int:number>")
    def photo(number: int) -> Json:
        return _details(number, names[number], album.refreshed(number))

    @api.put("/<int:number>")
    def save(number: int) -> Json:
        change = request.get_json()
        drafts = [Draft.from_json(face, album.scheme_at(number, change["stamp"])) for face in change["faces"]]
        faceless, overwrite = bool(change.get("faceless")), bool(change.get("overwrite"))
        return _details(number, names[number], album.save(number, change["stamp"], drafts, faceless, overwrite))

    @api.post("/<int:number>/revert")
    def revert(number: int) -> Json:
        album.unsaved.pop(number, None)  # the person has given the change up; its copy stays
        return photo(number)

    @api.get("/<int:number>/picture")
    def picture(number: int) -> Response:
        box, side = tuple(map(int, request.args["box"].split(","))), int(request.args["side"])
        return Response(album.pictures.part(album.photos[number], box, side), mimetype="image/jpeg")

    @api.post("/<int:number>/carry")
    def carried(number: int) -> Json:
        question, scheme = request.get_json(), album.state(number).scheme
        draft, (point,) = Draft.from_json(question, scheme), point_numbers([question["point"]], scheme)
        answer = carry(draft.points, scheme, draft.pinned, point, album.proposals.experience(scheme))
        return vars(answer) | {"gains": answer.gains.tolist()}

    @api.get("/<int:number>/template")
    def template(number: int) -> Json:
        shape = album.proposals.template(album.state(number).scheme)
        anchors = [{"name": name, "point": point.tolist()} for name, point in shape.anchors().items()]
        return {"points": shape.points.tolist(), "anchors": anchors}

    @api.post("/<int:number>/template")
    def place(number: int) -> Json:
        question, scheme = request.get_json(), album.state(number).scheme
        shape = album.proposals.template(scheme)
        if "box" in question:
            points = shape.in_box(as_points(np.reshape(question["box"], (2, 2))))
        else:
            points = shape.on_clicks(as_points(np.reshape(question["clicks"], (3, 2))))
        return album.proposals.refine(album.pictures.whole(album.photos[number]), points, scheme).to_json()

    return api


def _short_names(photos: list[Path]) -> list[str]:
    """Each photo's path below the folder that holds them all."""
    paths = [Path(os.path.abspath(photo)) for photo in photos]  # noqa: PTH100 (a link keeps its own name)
    levels = zip(*{path.parts[:-1] for path in paths}, strict=False)
    start = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return ["/".join(path.parts[start:]) for path in paths]


def _summary(number: int, name: str, state: State | None) -> Json:
    """What the contact sheet needs to order and label a photo."""
    if state is None:
        return {"id": number, "name": name, "version": 0, "waiting": True, "faces": []}
    faces = [{"doubt": round(draft.doubt, 2), "checked": draft.checked} for draft in state.drafts]
    facts = {"version": state.version, "faceless": state.faceless, "error": state.error}
    return {"id": number, "name": name, "faces": faces} | facts


def _details(number: int, name: str, state: State) -> Json:
    scheme, marks = state.scheme, state.marks
    names = marks.faces[0].names if marks.faces else None
    return {
        "summary": _summary(number, name, state),
        "stamp": state.stamp,
        "size": state.size,
        "picture": str(state.picture),
        "file": ", ".join(path.name for path in marks.files),
        "notes": marks.notes,
        "scheme": {"name": scheme.name, "parts": scheme.parts, "lines": scheme.lines, "unscored": scheme.unscored},
        "names": names if names and len(names) == scheme.count and not names[0].isdecimal() else None,
        "faces": [draft.to_json() for draft in state.drafts],
        "faceless": state.faceless,
        "frames": state.frames,
    }
