"""MediaPipe's Face Mesh, in an environment of its own: `PYTHON mediapipe_worker.py FRAMES.npy photos|video`.

For each line that it reads, it works on the next frame and answers with the number of faces.
"""

import sys
from itertools import cycle

import numpy as np
from mediapipe.python.solutions.face_mesh import FaceMesh

with FaceMesh(static_image_mode=sys.argv[2] == "photos") as mesh:
    for _, frame in zip(sys.stdin, cycle(np.load(sys.argv[1]))):
        print(len(mesh.process(frame).multi_face_landmarks or []), flush=True)
