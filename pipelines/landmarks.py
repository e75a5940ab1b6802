"""Score the models that ship, `accurate` and `fast` behind the finder, the way `find_faces` runs them."""

from functools import partial

import numpy as np
from scipy.stats import spearmanr

from facespace.datasets import bundled
from facespace.datasets.fetch import provenance
from facespace.datasets.readers import Sample, read_w300
from facespace.figures import accuracy
from facespace.figures.canvas import pictures
from facespace.figures.section import Section
from facespace.formats.images import read_image
from facespace.landmarks.evaluation import Outcome, assess, by_trait, errors_of, overall
from facespace.landmarks.find import FaceFinder, find_faces
from facespace.landmarks.hardships import HARDSHIPS
from facespace.landmarks.overlay import draw_faces
from facespace.parallel import in_parallel
from facespace.workspace.settings import stage


def outcome(finder: FaceFinder, hardship: str, sample: Sample) -> Outcome:
    return assess(finder, *HARDSHIPS[hardship](read_image(sample.photo), sample.points), sample.unit)


with stage() as (params, (raw, finder_file, *model_files, out, metrics)):
    samples = read_w300(raw, params["prepare"]["w300"]["validation"])
    split = {name: [s for s in samples if s.split == name] for name in ("test", "challenging", "val")}
    text = "This workspace's finder with its accurate and fast models, from the whole photo to the points."
    section, curves = Section(out, "Finding faces", text, [provenance(raw)]), {}
    infant_names = [] if section.synthetic else params["landmarks"]["infants"].split()
    strangers = {} if section.synthetic else bundled.face_free()  # a finder that knows only drawings fires all over

    for path in model_files:
        name, finder = path.parent.name, FaceFinder(path, finder_file, threads=1)
        scheme, run = finder.model.scheme, partial(outcome, finder)
        test = list(in_parallel(partial(run, "as it is"), split["test"]))
        section.table(name, overall(test, scheme), f"{name}: the common test set.")
        if split["challenging"]:
            harder = list(in_parallel(partial(run, "as it is"), split["challenging"]))
            section.table(f"{name}_challenging", overall(harder, scheme), f"{name}: the challenging test set.")
        caption = f"{name}: quarters of the test set. Turn is in degrees, size in original pixels, blur from 0 to 1."
        section.table(f"{name}_by_trait", by_trait(test, scheme), f"{caption} Lightness is the cheeks' CIE L*.")
        if infants := [o for o, s in zip(test, split["test"], strict=True) if s.photo.stem in infant_names]:
            caption = f"{name}: the test faces that look three or younger (model-labelled)."
            section.table(f"{name}_infants", overall(infants, scheme), caption)

        chosen = split["val"][:: max(1, len(split["val"]) // params["landmarks"]["hard_faces"])]
        hard = {kind: list(in_parallel(partial(run, kind), chosen)) for kind in HARDSHIPS}
        rows = {kind: overall(outcomes, scheme)["whole photo"] for kind, outcomes in hard.items()}
        shown = {kind: {k: v for k, v in row.items() if "pixels" not in k} for kind, row in rows.items()}
        section.table(f"{name}_hard", shown, f"{name}: validation faces, made harder.")

        curves[name] = errors_of(test, scheme)
        checks = {"false_faces": sum(map(len, in_parallel(finder.find, strangers.values())))} if strangers else {}
        if len(found := [o for o in test if o.found]) > 2:
            confidence, errors = np.array([o.found.confidence for o in found if o.found]), errors_of(found, scheme)
            checks["confidence_error_rank_correlation"] = spearmanr(confidence, errors).statistic
            figure = accuracy.confidence_against_error(confidence, errors)
            section.figure(f"{name}_confidence.png", figure, f"{name}: confidence and error on the test set.")
        caption = (
            f"{name}: how confidence follows error; on real data, also the finds in scikit-image's face-free pictures."
        )
        section.table(f"{name}_checks", {name: checks}, caption)
    section.figure("cumulative.png", accuracy.cumulative(curves, 10), "Cumulative error, from the whole photo.")

    portraits = bundled.portraits()
    drawn = [draw_faces(image, [face.points for face in find_faces(image)], scheme) for image in portraits.values()]
    caption = f"The model that ships in the package, on real photos. {bundled.PORTRAIT_CREDIT}"
    section.figure("portraits.jpg", pictures(drawn, list(portraits), width=4.5)[0], caption, synthetic=False)
    section.save(metrics)
