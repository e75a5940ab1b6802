"""Give the FEI photos the shipped model's 68 points (model-labelled), so that they correspond with any photo's."""

import numpy as np

from facespace.datasets.readers import read_fei
from facespace.formats.files import staged
from facespace.geometry.align import bounds
from facespace.landmarks.find import face_finder
from facespace.parallel import in_parallel
from facespace.workspace.settings import stage

with stage() as (_, (raw, out)), staged(out) as draft:
    (images, labels), finder = read_fei(raw), face_finder(threads=1)
    faces = in_parallel(lambda at: finder.find(images[at], bounds(labels[at]))[0], np.ndindex(images.shape[:2]))
    np.save(draft, np.reshape([face.points for face in faces], (len(images), 2, 68, 2)))
