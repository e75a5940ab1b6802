"""Chernoff galleries: scikit-learn's wine table and, on the real data, book subjects."""

from facespace.studies.chernoff import study
from facespace.workspace.settings import stage

with stage() as (params, (decoder, books, out, metrics)):
    study(decoder, books, out, params["seed"], **params["chernoff"]).save(metrics)
