"""Morphs, averages and transforms of photographed faces."""
