"""Decode, crop and split one data set into the cache that training reads."""

from facespace.datasets.prepare import prepare_helen, prepare_imm, prepare_w300
from facespace.workspace.settings import stage

with stage() as (params, (raw, out)):
    prepare = {"imm": prepare_imm, "w300": prepare_w300, "helen": prepare_helen}[out.name]
    prepare(raw, out, **params["prepare"][out.name])  # type: ignore[operator]
