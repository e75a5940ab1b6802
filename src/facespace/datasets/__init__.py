"""The data sets, one module each, and the code that fetches, caches and imitates them.

No shared module imports a set's module, so that an edit of one set reruns no other set's stages.
"""
