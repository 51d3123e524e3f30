"""Making up for true labels that came for one prediction's items sooner than for another's.

Teams review flagged items first. Recall over the labelled items alone then looks nearly perfect.
"""

import numpy as np

from bot.metrics.arrays import Flags, Floats
from bot.metrics.class_column import ClassColumn

_BY_CHANCE = 0.001


def weights_for_the_unlabelled(predicted: ClassColumn, is_labelled: Flags) -> Floats | None:
    """For each item, how many of its predicted class it stands for. It is infinite in a class that
    has no labels. None unless the labelled share clearly differs between the classes."""
    from scipy.special import chdtrc

    sizes = np.bincount(predicted.codes)
    labelled = np.bincount(predicted.codes, is_labelled)
    share = labelled.sum() / sizes.sum()
    spread = ((labelled - share * sizes) ** 2 / (share * (1 - share) * sizes)).sum()
    if len(sizes) < 2 or chdtrc(len(sizes) - 1, spread) > _BY_CHANCE:
        return None
    weights = np.divide(sizes, labelled, out=np.full(len(sizes), np.inf), where=labelled > 0)
    return np.asarray(weights[predicted.codes])
