import json

import numpy as np
import pytest

from facespace.landmarks.find import FaceFinder
from facespace.landmarks.model import Sighting


@pytest.fixture(scope="session")
def finder():
    return FaceFinder("fast", threads=1)


@pytest.fixture(scope="session")
def weak():
    """Models as one epoch leaves them: they find no face, and in a box they put the points anywhere."""
    finder = FaceFinder("fast", threads=1)
    confirm, random = finder.confirm, np.random.default_rng(0)
    finder.confirm = lambda image, regions, *_: confirm(image, regions[:0])

    def anywhere(image, region, *_):
        points = region[:2] + random.normal(0, region[2] / 4, (68, 2))
        return Sighting(points, 99.0, finder.model.region(points))

    finder.model.once = anywhere
    return finder


@pytest.fixture
def saved(tmp_path):
    """Saves a section, checks its files, and gives its text and each headline's metrics."""

    def save(section):
        files = [tmp_path / "metrics" / f"{headline.name}.json" for headline in section.headlines]
        section.save(*files)
        assert all((section.folder / item["file"]).stat().st_size for item in section.items if "file" in item)
        text, metrics = (
            (section.folder / "section.json").read_text(),
            {f.stem: json.loads(f.read_text()) for f in files},
        )
        assert "NaN" not in text and all(list(row) == ["measure", "score", "baseline"] for row in metrics.values())
        words = " ".join(item["caption"] + " ".join(item.get("rows", ())) for item in section.items)
        if section.synthetic:  # drawn faces must not pass for a published set
            assert not [name for name in ("300-W", "IMM", "FEI", "ORL", "CelebA", "London", "real ") if name in words]
        return words, metrics

    return save
