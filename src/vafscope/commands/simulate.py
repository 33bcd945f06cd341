from pathlib import Path
from typing import Annotated, Literal

import typer

from vafscope.commands import options


def simulate(
    output: Annotated[Path, typer.Option(help="A folder for a cohort; otherwise a file.")],
    kind: Annotated[
        Literal["cohort", "vcf", "training"],
        typer.Option(help="VCFs with a sheet and their truth, one VCF, or a training set from the whole prior."),
    ] = "cohort",
    tumours: Annotated[int, typer.Option(min=1, max=10_000_000, help="How many.")] = 1,
    name: Annotated[str, typer.Option(help="The samples' name, to which a number is added.")] = "tumour",
    truth: Annotated[Path | None, typer.Option(help="Where to write the truth of one VCF.")] = None,
    subclones: Annotated[int | None, typer.Option(min=0, max=2, help="Selected subclones.  [default: drawn]")] = None,
    fraction: Annotated[list[float] | None, typer.Option(help="A subclone's cell fraction; repeat for two.")] = None,
    emergence: Annotated[list[float] | None, typer.Option(help="When it arose, in tumour doublings.")] = None,
    mutation_rate: Annotated[float | None, typer.Option(min=0, help="Per daughter cell.  [default: drawn]")] = None,
    clonal_mutations: Annotated[int | None, typer.Option(min=0, help="In the founder.  [default: drawn]")] = None,
    death_ratio: options.DeathRatio = options.DEATH_RATIO,
    tumour_size: options.TumourSize = options.TUMOUR_SIZE,
    depth: Annotated[float, typer.Option(min=2, max=100_000, help="Mean depth.")] = 120,
    purity: Annotated[float, typer.Option(min=0.01, max=1, help="Tumour purity.")] = 1.0,
    dispersion: Annotated[float, typer.Option(min=0, max=0.5, help="Overdispersion of variant reads.")] = 0.0,
    min_vaf: Annotated[float, typer.Option(min=0, max=1, help="The lowest VAF that is called.")] = 0.03,
    min_alt_reads: Annotated[int, typer.Option(min=1, help="The fewest variant reads that are called.")] = 3,
    caller: Annotated[Literal["mutect2", "strelka2"], typer.Option(help="Whose VCF layout to write.")] = "mutect2",
    seed: options.Seed = 1,
) -> None:
    """Simulate tumours, as VCFs with their truth or as a training set."""
    import numpy as np

    from vafscope.assumptions import Assumptions
    from vafscope.files import protect_inputs
    from vafscope.quantities import QUANTITIES
    from vafscope.simulate.calls import SimulatedCalls, sequence_tumour
    from vafscope.simulate.cohort import Cohort, write_cohort, write_truth, write_tumour
    from vafscope.simulate.design import Design, Truth, grow_to_design
    from vafscope.simulate.histograms import simulate_examples
    from vafscope.simulate.sequencing import Sequencing
    from vafscope.simulate.sets import write_set

    protect_inputs([output, truth], [])
    if kind == "training":
        examples = simulate_examples(np.random.default_rng(seed), tumours)
        write_set(output, examples, "lineage", seed, [quantity.name for quantity in QUANTITIES])
        return
    clones = (subclones, tuple(fraction or ()), tuple(emergence or ()))
    design = Design(*clones, mutation_rate, clonal_mutations, Assumptions(tumour_size, death_ratio))
    sequencing = Sequencing(depth, purity, dispersion=dispersion, min_alt_reads=min_alt_reads, min_vaf=min_vaf)

    def one_tumour(rng: np.random.Generator) -> tuple[SimulatedCalls, Truth]:
        mutations, facts = grow_to_design(rng, design)
        return sequence_tumour(rng, mutations, sequencing), facts

    cohort = Cohort(one_tumour, tumours, name, purity, seed, f"{design}, {sequencing}")
    if kind == "cohort":
        write_cohort(cohort, caller, output)
    elif tumours > 1:
        raise typer.BadParameter("a VCF holds one tumour; use --kind cohort", param_hint="--tumours")
    else:
        row = write_tumour(cohort, 0, caller, output)
        if truth:
            write_truth(truth, [row])
