"""Gather every stage's section into one page."""

from facespace.figures.report import render_report
from facespace.formats.files import write_text
from facespace.workspace.settings import stage

with stage() as (params, (*sections, out)):
    write_text(out, render_report(sections, params["profile"]["name"], params["recipe"]["name"]))
