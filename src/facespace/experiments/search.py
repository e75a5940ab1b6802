"""An Optuna search for the lowest validation error. Only the training that it chooses is scored on the test set."""

from collections.abc import Sequence
from pathlib import Path

import optuna
from hydra.core.override_parser.types import IntervalSweep, Override

from facespace.errors import InputError
from facespace.experiments.jobs import Result, attempt
from facespace.experiments.overrides import composed_training, parse
from facespace.experiments.sweep import sweep_folder, swept_keys
from facespace.training.run import add_test_scores


def search(overrides: Sequence[str], trials: int) -> list[Result]:
    """One result a trial. The best has the entry `chosen`, its metrics with the test scores.

    The sampler is seeded, so a search that is run again after a kill asks for the trials that it already has.
    """
    parsed = parse(overrides)
    if not (swept := swept_keys(parsed)):
        raise InputError("nothing to search; give a range such as 'optimizer.lr=tag(log,interval(1e-4,1e-2))'")
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=0, n_startup_trials=max(2, trials // 4)))
    results = []
    with sweep_folder(overrides, trials) as folder:
        for number in range(trials):
            trial = study.ask()
            values = [_suggest(trial, override) for override in parsed]
            results.append(attempt(composed_training(values), folder / str(number), values, swept, test=False))
            if "error" in results[-1]:
                study.tell(trial, state=optuna.trial.TrialState.FAIL)
            else:
                study.tell(trial, next(iter(results[-1]["metrics"].values())))
        if any("metrics" in result for result in results):
            best = results[study.best_trial.number]
            best["chosen"] = add_test_scores(Path(best["folder"]))
    return results


def _suggest(trial: optuna.Trial, override: Override) -> str:
    key, values = override.get_key_element(), override.value()
    if isinstance(values, IntervalSweep):
        log = "log" in values.tags
        start, end = values.start, values.end
        assert start is not None and end is not None  # Hydra's grammar asks for both
        if isinstance(start, int):
            return f"{key}={trial.suggest_int(key, start, int(end), log=log)}"
        return f"{key}={trial.suggest_float(key, start, end, log=log):.6g}"
    if override.is_sweep_override():
        return f"{key}={trial.suggest_categorical(key, list(override.sweep_string_iterator()))}"
    return str(override.input_line)
