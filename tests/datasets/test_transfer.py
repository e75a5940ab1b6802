import numpy as np
import pytest

from facespace.datasets.transfer import Transfer
from facespace.geometry.schemes import built_in

FRL = built_in("frl189")


@pytest.fixture(scope="module")
def transfer(drawn):
    return Transfer(*(np.array([drawn(who, scheme=name)[1] for who in range(8)]) for name in ("ibug68", "frl189")))


@pytest.mark.parametrize("who", range(20, 24))
def test_inner_points_follow_a_new_smiling_face_and_the_outer_stay_unlabelled(transfer, drawn, who):
    few, many = drawn(who, 1.0)[1], drawn(who, 1.0, scheme="frl189")[1]
    misses = np.hypot(*(transfer(few) - many).T) / np.ptp(few[:, 0])
    assert np.nanmean(misses) < 0.025 and misses[FRL.parts["mouth"]].mean() < 0.015
    assert np.isnan(misses[FRL.parts["hairline"] + FRL.parts["left_ear"]]).all()


def test_closed_lips_part(transfer):
    face = transfer.few.copy()
    face[[*range(55, 60), 65, 66, 67], 1] += 12
    parted = transfer(face) - transfer.many
    assert abs(parted[96, 1]) < 1 and parted[101, 1] == pytest.approx(12, abs=1)
