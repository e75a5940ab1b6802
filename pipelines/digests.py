"""Refuse settings that are out of date or idle, and write digests of what DVC cannot depend on by itself."""

from facespace.experiments.digests import check_settings, write_digests
from facespace.workspace.settings import stage

with stage() as (params, (out,)):
    check_settings(params)
    write_digests(params, out)
