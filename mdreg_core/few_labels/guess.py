"""The regression of hidden columns on those that a set shows, from the pairs' moments."""

import numpy as np
from numpy.typing import NDArray

from mdreg_core.numerics.arrays import Array, total
from mdreg_core.numerics.ridge import regress_moments

# By chance, k columns explain up to k/U of a variance. Curves must beat that by this factor.
BEYOND_CHANCE = 1.5


def guess_slopes(
    xx: Array,
    xy: Array,
    variances: Array,
    count: float,
    *,
    optional: NDArray[np.bool_],
    straight: NDArray[np.bool_],
) -> Array:
    """Ridge slopes from covariances over `count` rows.

    The `straight` outputs do without the `optional` inputs, the adaptive class's curves, unless
    those help one of them beyond chance. In a linear world they would only add noise.
    """
    full = regress_moments(xx, xy, variances.sum(axis=-1), count)
    if not optional.any() or not straight.any():
        return full
    kept, xy, variances = ~optional, xy[..., straight], variances[..., straight]
    curved, line = full[..., straight], np.zeros_like(xy)
    line[..., kept, :] = regress_moments(
        xx[..., kept, :][..., kept], xy[..., kept, :], variances.sum(axis=-1), count
    )
    chance = optional.sum() / count * (variances - total(curved * xy))
    helps = total((curved - line) * xy) > BEYOND_CHANCE * chance
    full[..., straight] = np.where(helps.any(axis=-1)[..., None, None], curved, line)
    return full
