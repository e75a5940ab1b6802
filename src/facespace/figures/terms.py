"""The report's terms. Each is explained in every section that uses it, where it first appears."""

import re

TERMS = {
    "NME": "normalised mean error, the mean distance from a predicted point to its label, as a percentage of the"
    " distance between the outer eye corners. Lower is better.",
    "MAE": "mean absolute error of a single coordinate.",
    "failure": "a face that was missed, or has an NME over 8.",
    "FR@10": "failure rate, the share of faces that were missed, or have an NME over 10.",
    "AUC@10": "the area under the cumulative error curve up to an NME of 10, from 0 (useless) to 1 (perfect).",
    "mean shape": "the average of the training faces' points, a guess that never looks at the face.",
    "true boxes": "the model is told the box around each face's labels, so no face can be missed.",
    "whole photo": "nothing says where the face is, as on your own photos.",
    "confidence": "the model's own estimate, from 0 to 1, of how well it placed a face's points.",
    "rank correlation": "1 if two quantities rise together, -1 if one falls as the other rises.",
    "held-out": "kept out of the fit, so that a score says how new faces fare.",
    "RMS": "root mean square, the typical size of a difference.",
    "SD": "standard deviation.",
    "zero vector": "nothing is added, so the neutral face stays as it is.",
    "d prime": "the distance between two groups' means, in their standard deviations. From 2, few faces overlap.",
    "component": "a principal component, one of the directions in which the faces vary most, strongest first.",
    "PCA": "principal component analysis, the best linear way to describe faces in a few numbers.",
    "rank 1": "how often the right person comes first among everyone who is enrolled.",
    "epoch": "one pass over the training faces.",
    "augmented": "moved, turned and recoloured at random, as the network saw them in training.",
    "anti-face": "the face that lies as far from the average as a person's, in the opposite direction.",
    "Pearson's r": "the correlation of two measurements, 1 if they agree perfectly and 0 if they are unrelated.",
    "averageness": "how near a face's shape is to the average's.",
    "fWHR": "a face's width over its height from the upper lids to the upper lip.",
    "model-labelled": "labelled by a model, not by a person.",
}


def terms_in(text: str) -> list[str]:
    """The terms that `text` uses, in the singular or the plural."""
    return [term for term in TERMS if re.search(rf"(?<!\w){re.escape(term)}s?(?!\w)", text, re.IGNORECASE)]
