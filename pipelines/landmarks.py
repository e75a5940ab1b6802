"""Score `accurate` and `fast` behind the finder, the way `find_faces` runs them."""

from facespace.landmarks.find import FaceFinder
from facespace.studies.finding import study
from facespace.workspace.settings import stage

with stage() as (params, (w300, wflw, wider, finder, accurate, fast, out, *metrics)):
    finders = {model.parent.name: FaceFinder(model, finder, threads=1, scout=fast) for model in (accurate, fast)}
    settings, validation = params["landmarks"], params["scenes"]["validation"]
    study(finders, w300, wflw, wider, validation, settings["hard_faces"], settings["infants"].split(), out).save(
        *metrics
    )
