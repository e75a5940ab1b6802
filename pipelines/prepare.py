"""Decode, crop and split one data set into the cache that training reads."""

from facespace.datasets.dataset import load_dataset
from facespace.datasets.prepare import prepare
from facespace.workspace.settings import stage

with stage() as (params, (raw, out)):
    entry = params["datasets"][raw.name]
    prepare(load_dataset(entry["module"]), raw, out, **entry["prepare"] or {})
