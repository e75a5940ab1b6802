"""Whole experiments, from overrides to exported models and their figures: single runs, sweeps and searches."""
