import re

import matplotlib
import numpy as np
import pytest

from facespace.figures import accuracy, learning
from facespace.figures.canvas import save_figure
from facespace.figures.wording import heading, plain_number


def shown(axis):
    low, high = sorted(axis.get_view_interval())
    return [
        tick.get_text()
        for tick, at in zip(axis.get_ticklabels(), axis.get_ticklocs(), strict=True)
        if low <= at <= high
    ]


@pytest.mark.parametrize("epochs", [1, 2, 3, 40])
def test_curves_show_plain_numbers_and_whole_epochs(epochs):
    history = [{"epoch": e, "train_loss": 3e-5 / e**2, "val_nme": 4 + 1 / e} for e in range(1, epochs + 1)]
    figure = learning.curves(history)
    figure.draw_without_rendering()
    assert shown(figure.axes[-1].xaxis) and all(text.isdecimal() for text in shown(figure.axes[-1].xaxis))
    for axis in figure.axes:
        labels = shown(axis.yaxis)
        assert len(set(labels)) == len(labels) > 1 and all(re.fullmatch(r"[\d.,]+", text) for text in labels)
        assert not axis.yaxis.get_offset_text().get_text()


def test_an_epoch_without_validation_leaves_no_gap():
    history = [{"epoch": 1, "train_loss": -1.0}, {"epoch": 2, "train_loss": -2.0, "val_loss": 0.5}]
    assert [axis.lines[0].get_xydata().tolist() for axis in learning.curves(history).axes] == [
        [[1, -1], [2, -2]],
        [[2, 0.5]],
    ]


def test_missed_faces_keep_the_cumulative_curve_down():
    (line,) = accuracy.cumulative({"model": np.array([np.nan, 2, 4, np.nan])}, 10).axes[0].lines
    assert line.get_xydata().tolist() == [[0, 0], [2, 25], [4, 50], [10, 50]]


@pytest.mark.parametrize("suffix", ["png", "jpg", "svg", "PDF"])
def test_a_figure_carries_no_date_or_version(tmp_path, suffix):
    points = np.array([[1, 2], [np.nan, np.nan]])
    for name in "ab":
        save_figure(learning.batch([np.zeros((8, 8, 3))], [points]), tmp_path / f"{name}.{suffix}")
    content = (tmp_path / f"a.{suffix}").read_bytes()
    assert content == (tmp_path / f"b.{suffix}").read_bytes()
    assert f"v{matplotlib.__version__}".encode() not in content and not re.search(rb"(?i)date|matplotlib\.org", content)


def test_headings_and_numbers():
    assert [heading(key) for key in ("fr10_percent", "val_nme")] == ["FR@10 (%)", "validation NME"]
    assert [plain_number(n) for n in (12345.6, 0.000012345, 2.0, 99.96, -0.0)] == [
        "12,346",
        "0.0000123",
        "2",
        "100",
        "0",
    ]
