"""Score `accurate` and `fast` behind the finder, the way `find_faces` runs them."""

from facespace.landmarks.find import FaceFinder
from facespace.studies.finding import study
from facespace.workspace.settings import stage

with stage() as (params, (w300, wflw, wider, finder, accurate, fast, out, *metrics)):
    finders = {model.parent.name: FaceFinder(model, finder, threads=1, scout=fast) for model in (accurate, fast)}
    validation = {name: params["datasets"][name]["prepare"]["validation"] for name in ("w300", "wider")}
    settings = params["landmarks"]
    study(finders, w300, wflw, wider, validation, settings["hard_faces"], settings["infants"].split(), out).save(
        *metrics
    )
