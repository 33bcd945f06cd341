"""The kinds of evolution model."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from vafscope.core.options import ClusteringMethod
from vafscope.featurize.stage import FEATURIZERS
from vafscope.models.evolution import Model, load_model
from vafscope.predict.estimates import Answer, Question
from vafscope.predict.posteriors import predict_genome, predict_lineage
from vafscope.predict.tume import predict_tume
from vafscope.support.arrays import Integers
from vafscope.support.errors import InputError


class Recipe(NamedTuple):
    predict: Callable[[Question], Answer]
    clustering: ClusteringMethod  # unless the user chooses another
    infers_purity: bool = False  # from the given one, where the others start from the peak that `adjust` found


RECIPES = {
    "genome": Recipe(predict_genome, "mixture", infers_purity=True),
    "lineage": Recipe(predict_lineage, "mixture"),
    "tume": Recipe(predict_tume, "binomial"),
}


def open_model(name: str) -> Model:
    """Load a model, and refuse it unless this vafscope makes the very inputs that it was trained on."""
    model = load_model(name)
    model_columns(model)
    return model


@lru_cache(4)
def model_columns(model: Model) -> Integers:
    """The columns that a model takes from its recipe's rows of features."""
    remedy = "Use the vafscope that trained it, or train it again."
    if model.card.recipe not in RECIPES:
        raise InputError(f"{model.file}: the recipe '{model.card.recipe}' is not known to this vafscope. {remedy}")
    try:
        return model.card.inputs.columns_in(FEATURIZERS[model.card.recipe].inputs)
    except ValueError as error:
        raise InputError(f"{model.file}: trained on {error}, which this vafscope does not make. {remedy}") from error
