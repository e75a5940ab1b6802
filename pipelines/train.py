"""Train the model that the output folder is named after, up to its float weights."""

from facespace.workspace.settings import stage

if __name__ == "__main__":  # worker processes import this file too
    with stage() as (params, (out, metrics, curves)):
        from facespace.experiments.stage import train_stage

        train_stage(params, out, metrics, curves)
