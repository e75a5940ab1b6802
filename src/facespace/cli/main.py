"""The `facespace` command."""

import io
import sys
import warnings

import typer

from facespace.cli import (
    chernoff,
    edit,
    eigenfaces,
    evaluate,
    identify,
    landmarks,
    measure,
    morphing,
    pipeline,
    shapes,
    stimuli,
)
from facespace.errors import InputError
from facespace.formats.files import end_cleanly_when_killed

app = typer.Typer(
    help="Face landmarks, morphs, eigenfaces and Chernoff faces, all on your own machine.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,  # plain help starts much sooner
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for command in (
    landmarks.landmarks,
    edit.edit,
    evaluate.evaluate,
    morphing.morph,
    morphing.average,
    stimuli.transform,
    stimuli.stimuli,
    measure.measure,
    chernoff.chernoff,
    pipeline.init,
    pipeline.configure,
    pipeline.train,
    pipeline.ui,
):
    app.command()(command)
app.add_typer(shapes.app, name="shapes")
app.add_typer(eigenfaces.app, name="eigenfaces")
app.add_typer(identify.app, name="identify")


def main() -> None:
    """Run the command. A user's mistake ends it with a message and status 1."""
    end_cleanly_when_killed()
    warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the terminal cannot show is no reason to fail
    try:
        app()
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(1)
