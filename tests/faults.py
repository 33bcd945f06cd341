"""Making one stage fail for one sample."""

from importlib import import_module

# The function that is broken, and how its first argument gives the sample's name.
STAGES = {
    "purity-adjust": ("vafscope.run.sample", "adjust", lambda record: record.sample),
    "featurize": ("vafscope.featurize.stage", "featurize", lambda adjusted: adjusted.result.sample),
    "predict": ("vafscope.predict.stage", "predict", lambda result: result.sample),
    "cluster": ("vafscope.clones.stage", "cluster", lambda adjusted: adjusted.result.sample),
    "report": ("vafscope.run.reports", "sample_charts", lambda done: done.result.fit and done.result.sample),
}


def inject(stage, sample, set_attribute=setattr, fault=lambda: {}["injected"]):
    module, name, sample_of = STAGES[stage]
    original = getattr(import_module(module), name)

    def broken(first, *rest):
        return fault() if sample_of(first) == sample else original(first, *rest)

    set_attribute(import_module(module), name, broken)
