"""Obtain and verify one data set. A profile with synthetic data draws a stand-in instead."""

from facespace.datasets.fetch import choose_variant, fetch
from facespace.datasets.sources import SOURCES
from facespace.datasets.synthetic import write_synthetic
from facespace.workspace.settings import stage

with stage() as (params, (out,)):
    name, people = out.name, params["profile"]["synthetic"]
    if people:
        write_synthetic(name, people.get(name, 0), out)
    else:
        variant = choose_variant(name, params["variant"][name])
        fetch(SOURCES[name][variant], variant, out)
