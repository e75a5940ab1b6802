"""Hydra imports this when DVC composes `conf/`, which gives DVC the resolvers that `conf/config.yaml` uses."""

from pathlib import Path

from facespace.workspace.settings import register_resolvers

register_resolvers(Path(__file__).parents[1])
