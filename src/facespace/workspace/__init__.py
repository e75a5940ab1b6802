"""A pipeline workspace: where it is, how one is made, its settings, and digests of the code that it runs."""
