"""Train the model that the output folder is named after."""

import shutil

from facespace.training.queued import name_and_sweep
from facespace.training.run import train
from facespace.workspace.settings import stage

if __name__ == "__main__":  # worker processes import this file too
    with stage() as (params, (out, metrics, curves)):
        config = params[out.name] | {"seed": params["seed"], "trainer": params["trainer"]}
        tags = {"model": out.name, "profile": params["profile"]["name"], "recipe": params["recipe"]["name"]}
        name, experiment = name_and_sweep(out.name, params)
        train(config, out, name, tags | experiment)
        for file, copy in (("metrics.json", metrics), ("curves.csv", curves)):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(out / file, copy)
