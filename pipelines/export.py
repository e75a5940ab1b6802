"""Export a training's weights as the model that the library runs."""

from facespace.workspace.settings import stage

with stage() as (_, (trained, model)):
    from facespace.export.models import export_training

    export_training(trained, model.parent)
