"""The predict stage."""

import numpy as np

from vafscope.core.assumptions import Assumptions
from vafscope.core.outlook import stronger_data
from vafscope.core.result import Purity, Result
from vafscope.core.vaf_scale import rescaled_purity, scale_ratio, vaf_scale
from vafscope.core.verdict import too_poor
from vafscope.models.evolution import Model
from vafscope.predict.estimates import Question
from vafscope.predict.recipes import RECIPES, model_columns
from vafscope.predict.transferred import transferred_estimates
from vafscope.support.arrays import Floats
from vafscope.support.errors import InputError


def predict(featurized: Result, model: Model, assumptions: Assumptions, seed: int) -> Result:
    """Replace a sample's features by the model's posteriors and thresholds, and refine its purity.

    A sample under the model's limits gets no prediction. None gets a call: that waits for the fit in `cluster`.
    """
    result = _predicted(featurized, model, assumptions, seed)
    if model.card.power_fit:
        result.stronger_data = stronger_data(result, model.card.power_fit)
    return result


def _predicted(featurized: Result, model: Model, assumptions: Assumptions, seed: int) -> Result:
    result = featurized.model_copy(update={"stage": "predict", "features": {}, "shifted_features": {}})
    result.thresholds = model.card.thresholds
    result.provenance = result.provenance.adding(model.runtime, model=model.name, seed=seed, **assumptions._asdict())
    recipe, columns = RECIPES[model.card.recipe], model_columns(model)
    assert result.purity
    given = result.purity.given if recipe.infers_purity else None
    # A peak under the given purity may be a subclone's, so it must not keep the sample from the model.
    if given and result.purity.used and given > result.purity.used:
        _use_purity(result, given)
    if too_poor(result):
        if given:
            _use_purity(result, given)
        return result
    evidence, purity = result.evidence, result.purity
    assert evidence and evidence.mean_copies and purity.used

    def model_row(features: list[float]) -> Floats:
        return np.array(features, np.float32)[columns]

    if model.card.recipe not in featurized.features:
        raise InputError(f"The features lack those that {model.file} reads. Run featurize again, for this model.")
    shifted = featurized.shifted_features[model.card.recipe]
    shifted_rows = {purity: model_row(features) for purity, features in shifted.items()}
    row = model_row(featurized.features[model.card.recipe])
    scale = float(vaf_scale(purity.used, evidence.mean_copies))
    answer = recipe.predict(Question(model, row, shifted_rows, evidence.n_mutations, scale, assumptions, seed))
    result.prediction = answer.prediction
    if answer.peak_error is not None and not purity.fixed:
        _use_purity(result, round(rescaled_purity(purity.used, answer.peak_error, evidence.mean_copies), 6))
    if transfer := model.card.transfer:
        learned = answer.outputs["transferred"]
        result.prediction.transferred = transferred_estimates(transfer, learned, assumptions.tumour_size)
    return result


def _use_purity(result: Result, used: float) -> None:
    evidence, purity = result.evidence, result.purity
    assert purity and purity.used and evidence
    result.purity = Purity.of(purity.given, used, purity.fixed)
    if evidence.effective_depth and evidence.mean_copies:
        depth = evidence.effective_depth * scale_ratio(used, purity.used, evidence.mean_copies)
        result.evidence = evidence.model_copy(update={"effective_depth": depth})
