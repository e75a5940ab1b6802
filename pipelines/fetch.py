"""Obtain and verify one data set, or draw its stand-in. A set that cannot be had is recorded as missing."""

from facespace.datasets.fetch import fetch_set
from facespace.workspace.plan import dataset_entry
from facespace.workspace.settings import stage

with stage() as (params, (out,)):
    fetch_set(dataset_entry(params, out.name), params["profile"]["synthetic"], out)
