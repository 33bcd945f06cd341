"""The predict stage."""

import numpy as np

from vafscope.assumptions import Assumptions
from vafscope.copy_number import rescaled_purity, scale_ratio
from vafscope.predict.lineage import predict_lineage
from vafscope.predict.model import Model
from vafscope.predict.verdict import too_poor, verdict
from vafscope.result import Purity, Result


def predict(featurized: Result, model: Model, assumptions: Assumptions) -> Result:
    result = featurized.model_copy(update={"stage": "predict"})
    if result.call == "failed":
        return result
    if reason := too_poor(result):
        result.call, result.reason = "not_assessable", reason
        return result
    evidence, purity = result.evidence, result.purity
    assert result.source and purity and purity.used and evidence and evidence.mean_copies and evidence.effective_depth
    row = np.array(result.features[model.card.recipe], np.float32)
    result.prediction, peak_error = predict_lineage(model, row, evidence.n_mutations, assumptions)

    # A large subclone drags the histogram's peak down. The model knows by how much.
    used = round(rescaled_purity(purity.used, peak_error, evidence.mean_copies), 6)
    depth = evidence.effective_depth * scale_ratio(used, purity.used, evidence.mean_copies)
    result.purity = Purity.of(purity.given, used)
    result.evidence = evidence.model_copy(update={"effective_depth": depth})
    result.call, result.reason = verdict(result.prediction, result.source.doubt)
    return result
