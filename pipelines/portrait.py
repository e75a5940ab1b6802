"""Score the 189-point model on Canada, on London's held-out people and on IMM's turned heads."""

from facespace.studies.finders import finder_for
from facespace.studies.heads import left_out, study
from facespace.workspace.settings import stage

with stage() as (params, (london, canada, imm, out, metrics)):
    if params["studies"]["portrait"] is None:
        left_out(out).save(metrics)
    else:
        models = {"portrait": "portrait", "68 points": "model"}
        finders = {name: finder_for(params["studies"], model, threads=1) for name, model in models.items()}
        validation = params["datasets"]["london"]["prepare"]["validation"]
        study(finders, london, canada, imm, validation, out).save(metrics)
