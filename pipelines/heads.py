"""Make the data of `portrait`: new people from London's, and other faces labelled through their 68 points."""

from facespace.datasets.heads import prepare_heads
from facespace.workspace.settings import stage

with stage() as (params, (london, faces, teacher, out, transferred)):
    prepare_heads(london, faces, teacher, out, transferred, params["seed"], **params["heads"])
