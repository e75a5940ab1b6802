"""The models that the studies find faces with, as the setting `studies` names them."""

from collections.abc import Mapping

from facespace.landmarks.find import FaceFinder


def finder_for(studies: Mapping[str, str], model: str = "model", threads: int | None = None) -> FaceFinder:
    """The entry `model` of `studies`, behind its finder and its scout."""
    return FaceFinder(studies[model], studies["finder"], threads, studies["scout"])
