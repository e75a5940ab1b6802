"""Holding people out of a study's fit."""


def fitted_count(people: int, held_out: float) -> int:
    """How many of the first people are fitted on, when the share `held_out`, and at least two, are kept back."""
    return people - max(2, round(held_out * people))
