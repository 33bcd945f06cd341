"""A patient's clones, their tree and each mutation's clone, from the fit of all biopsies."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vafscope.assay.bias import CORE_SPREAD
from vafscope.assay.counts import Counts
from vafscope.assay.model import Assay
from vafscope.clones.background import TAILS
from vafscope.clones.fit import fit_clones, purity_ends, root_errors
from vafscope.clones.mixture import Mixture, Model
from vafscope.clones.origins import artefact_explains, drift_explains, labelled, mutations_per_branch
from vafscope.clones.priors import Stated
from vafscope.clones.starts import joint_starts
from vafscope.clones.trees import Tree, best_tree, clones_that_fit, refit_fractions
from vafscope.core.clones import Origin
from vafscope.core.mutations import Mutations
from vafscope.core.patient import TAIL
from vafscope.support.arrays import Flags, Floats, Integers

# The error that no number of reads removes, as from neutral mutations that pass for a clone's, over √(f (1 - f)).
_SYSTEMATIC = 0.012
# Cross-talk between samples gives fractions up to this, and a site's read errors up to this many times the usual ones.
_TRACE, _ERROR_RANGE = 0.005, 2.5
# Under the calling floor only a clone's luckiest sites are seen, and its fraction rests on the far tail of the noise.
# Where nearly all are omitted, it is uncertain by this share of itself.
_UNDER_THE_FLOOR = 0.5


class JointFit(NamedTuple):
    """Each clone follows its parent. Those of drift and artefacts come last."""

    fractions: Floats  # by clone and biopsy
    spreads: Floats  # their standard errors
    origins: list[Origin]
    tree: Tree
    clone: Integers  # of each mutation, or `TAIL`
    p_clone: Floats
    lost: Flags  # the mutation was lost with an allele, in some cells of its clone
    purity: Floats  # by biopsy: the estimate, and its interval's ends
    assays: Sequence[Assay]
    dispersion: float  # of the reads, were the biopsies pure

    @property
    def purities(self) -> Floats:
        return self.purity[:, 0]

    def of_biopsies(self, columns: Integers) -> "JointFit":
        return self._replace(
            fractions=self.fractions[:, columns],
            spreads=self.spreads[:, columns],
            purity=self.purity[columns],
            assays=[self.assays[column] for column in columns],
        )


def fit_jointly(sites: Mutations, counts: Counts, stated: Sequence[Stated], guesses: Floats) -> JointFit:
    """Every mutation has variant reads somewhere. The `guesses` are the purities that each biopsy shows alone."""
    fitted = fit_clones(counts, stated, joint_starts(counts, stated, guesses))
    model, mixture = fitted.model, fitted.mixture
    count = len(mixture.clones.roots)
    chances, parts = model.of_mixture(mixture)
    joint = parts * mixture.sizes[:, None]
    joint /= joint.sum(axis=0)
    # A stray goes to the nearest clone, but not surely.
    posterior = np.vstack([joint[:count], joint[count:][TAILS].sum(axis=0)])
    likeliest = posterior.argmax(axis=0)
    after_loss = model.readings.by_site(mixture.sizes[:count] @ chances.by_reading * model.readings.lost)
    lost = (after_loss > mixture.sizes[:count] @ parts[:count] / 2) & (likeliest < count)

    trunk = mixture.clones.roots[0]
    errors = root_errors(mixture.clones, posterior[:count], counts.weight) / trunk
    purity = purity_ends(model, trunk, errors[0])
    fractions, spreads = _fractions(model, mixture, errors)
    sizes = np.bincount(likeliest, minlength=count + 1)[:count]
    held = np.append(0, 1 + np.flatnonzero(sizes[1:]))
    held = held[np.argsort(-fractions[held].sum(axis=1), kind="stable")]

    drift = drift_explains(fractions, mixture.sizes[:count], mutations_per_branch(counts, model.assays))
    artefact = artefact_explains(fractions * purity[:, 0] / 2, posterior[:count].T, sites)
    drift[0] = artefact[0] = False
    claimed = held[~(drift | artefact)[held]]
    fitting = claimed[clones_that_fit(fractions[claimed], spreads[claimed], sizes[claimed])]
    artefact[np.setdiff1d(claimed, fitting)] = True
    order = np.concatenate([fitting, held[(drift & ~artefact)[held]], held[artefact[held]]])
    fractions, spreads = fractions[order], spreads[order]
    tree = best_tree(fractions, spreads, len(fitting))
    claimed = np.arange(len(fitting))
    fractions[claimed] = refit_fractions(fractions[claimed], spreads[claimed], tree.parents[claimed])
    place = np.full(count + 1, TAIL)
    place[order] = np.arange(len(order))
    return JointFit(
        fractions=fractions,
        spreads=spreads,
        origins=labelled(artefact[order], drift[order]),
        tree=tree,
        clone=place[likeliest],
        p_clone=posterior.max(axis=0),
        lost=lost,
        purity=purity,
        assays=model.assays,
        dispersion=fitted.dispersion,
    )


def _unseen(model: Model, mixture: Mixture) -> Floats:
    """By clone and biopsy: the share of its mutations that a file of calls omits."""
    assert model.other_calls
    counts = model.counts
    lists_only_calls = ~(counts.listed & (counts.alt_reads == 0)).any(axis=0)
    return (1 - model.other_calls.at(mixture.clones.roots)) * lists_only_calls


def _fractions(model: Model, mixture: Mixture, errors: Floats) -> tuple[Floats, Floats]:
    """With their standard errors, which include those of the trunk and of the sites' mean bias."""
    roots, unseen = mixture.clones.roots / mixture.clones.roots[0], _unseen(model, mixture)
    sizes = mixture.sizes[: len(roots)]
    fractions = np.minimum(roots**2, 1)
    scale_variance = (
        (2 * errors[0]) ** 2 + CORE_SPREAD**2 / sizes[:, None].clip(min=1) + (_UNDER_THE_FLOOR * unseen) ** 2
    )
    variances = (2 * roots * errors + errors**2) ** 2 + fractions**2 * scale_variance
    spreads = np.sqrt(variances + _SYSTEMATIC**2 * fractions * (1 - fractions))
    traces = fractions < np.maximum(_TRACE, [2 * _ERROR_RANGE * assay.error / assay.purity for assay in model.assays])
    fractions, spreads = np.where(traces, 0, fractions), np.where(traces, spreads + fractions, spreads)
    fractions[0], spreads[0] = 1, 0
    return fractions, spreads
