"""`facespace edit`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from facespace.cli import options
from facespace.cli.batch import tell


def edit(
    photos: options.Photos,
    model: Annotated[str | None, Option(metavar="NAME|PATH", help="By default, the scheme's own model.")] = None,
    detector: options.Detector = "small",
    scheme: Annotated[str | None, Option(metavar="NAME|FILE", help="The points to place, such as frl189.")] = None,
    template: Annotated[Path | None, Option(metavar="FILE", help="A landmark file with the shape to place.")] = None,
    format: Annotated[str | None, Option(metavar="pts|tem|json|csv|tps", help="For photos that have no file.")] = None,
    port: Annotated[int, Option(min=0, max=65535, help="The port on 127.0.0.1; 0 takes a free one.")] = 0,
    browser: Annotated[bool, Option(help="Open the page in the default browser.")] = True,
) -> None:
    """Check and correct points in the browser."""
    from facespace.editor.session import Editor

    editor = Editor(*photos, model=model, detector=detector, scheme=scheme, template=template, format=format, port=port)
    with editor:
        print(editor.address, flush=True)
        tell("The editor is at this address. Every change is saved at once. Ctrl+C ends it.")
        if browser:
            editor.show()
        editor.wait()
    tell(f"{len(editor.checked)} of {len(editor.photos)} photos are checked.")
    for photo, copy in editor.unsaved.items():
        tell(f"{photo}: a change was not saved; a copy of it is in {copy}")
    if editor.unsaved:
        raise typer.Exit(1)
