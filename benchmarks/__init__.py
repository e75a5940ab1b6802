"""Timings beside the peers, in one run: `make bench`, or `make bench ONLY=morphing`."""
