"""The readers' old names, until their callers have moved to each set's own module."""

from facespace.datasets.books import read_subjects
from facespace.datasets.dataset import Sample, hold_out
from facespace.datasets.fei import read_fei
from facespace.datasets.helen import read_helen
from facespace.datasets.imm import read_imm
from facespace.datasets.names import read_names
from facespace.datasets.orl import read_orl
from facespace.datasets.w300 import read_w300

__all__ = [
    "Sample",
    "hold_out",
    "read_fei",
    "read_helen",
    "read_imm",
    "read_names",
    "read_orl",
    "read_subjects",
    "read_w300",
]
