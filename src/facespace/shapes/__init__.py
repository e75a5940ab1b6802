"""The shapes of faces: a space of them by Procrustes PCA, and the measures of face-perception research."""
