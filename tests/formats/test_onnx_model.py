import os
import subprocess
import sys

import pytest

FORKING = """
import os, signal, sys
from facespace.datasets import bundled
from facespace.landmarks.find import face_finder

image = next(iter(bundled.portraits().values()))
face_finder("fast", threads=2).find(image)
if not (child := os.fork()):
    signal.alarm(60)
    sys.exit(len(face_finder("fast", threads=2).find(image)) + 40)
sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_finds_faces_and_exits():
    assert subprocess.run([sys.executable, "-c", FORKING]).returncode == 41
