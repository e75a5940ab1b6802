"""The two public-domain portraits, on which studies try what they learned from other faces."""

from facespace.datasets import bundled
from facespace.figures.section import Section
from facespace.landmarks.find import FaceFinder
from facespace.morphing.placing import Portrait, framed, place

OUTSIDER = "Grace Hopper"


def framed_portrait(
    section: Section, finder: FaceFinder, size: tuple[int, int], margin: float, name: str = OUTSIDER
) -> Portrait | None:
    """A portrait's face, `margin` face widths across. If the models miss it, the section says so instead."""
    image = bundled.portraits()[name]
    faces = finder.find(image)
    if not faces:
        section.say(f"The models found no face in the portrait of {name}, so it is left out.")
        return None
    return place(image, faces[0].points, framed(faces[0].points, size, margin), size, "procrustes")
