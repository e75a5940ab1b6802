"""Note a set that a training mixes in. A stage's list of dependencies is fixed, but it can name a folder of notes."""

from facespace.formats.files import digest, files_in, write_text
from facespace.workspace.settings import stage

with stage() as (_, (cache, note)):
    write_text(note, digest(files_in(cache)))
