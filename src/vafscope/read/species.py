"""Deciding once, for each sample, which chromosomes are autosomes."""

from dataclasses import replace

from vafscope.core.segments import Segments
from vafscope.genome.assembly import HUMAN, Assembly, shown_assembly
from vafscope.genome.builds import highest_positions
from vafscope.genome.chromosomes import chromosome_name
from vafscope.read.caller_verdicts import ReadOptions
from vafscope.read.calls import Calls
from vafscope.read.fasta import fasta_lengths
from vafscope.read.sample_names import listing


def with_assembly(calls: Calls, segments: Segments | None, options: ReadOptions) -> Calls:
    """Its mutations then carry the assembly through the stages, and its source into the stored record."""
    assembly = options.assembly or _shown(calls, segments, options)
    if assembly != calls.mutations.assembly:
        calls = replace(calls, mutations=replace(calls.mutations, assembly=assembly))
    notes = [*calls.source.notes, *_notes(calls, stated=options.assembly is not None)]
    return replace(calls, source=calls.source.model_copy(update={"assembly": assembly, "notes": notes}))


def _shown(calls: Calls, segments: Segments | None, options: ReadOptions) -> Assembly:
    declared = [calls.contig_lengths, fasta_lengths(options.fasta) if options.fasta else {}]
    if segments is None:
        return shown_assembly(declared, [calls.reach])
    reach = highest_positions(*HUMAN.indexed(segments.chrom), segments.end)
    return shown_assembly([*declared, segments.contig_lengths], [calls.reach, reach])


def _notes(calls: Calls, stated: bool) -> list[str]:
    mutations, assembly = calls.mutations, calls.mutations.assembly
    names, notes = assembly.autosomes, []
    if assembly != HUMAN and not stated:
        notes.append(f"The files show {len(names)} autosomes, from {names[0]} to {names[-1]}.")
    on_x_or_y = set(mutations.chrom[mutations.on("X", "Y")].tolist())
    if numbers := sorted(name for name in on_x_or_y if chromosome_name(name).isdecimal()):
        notes.append(f"Calls on {listing(numbers)} were read as on X or Y. If those are autosomes, give --autosomes.")
    if not mutations.on("", "X", "Y", *names).any():
        notes.append(f"None of {listing(mutations.chromosomes[0])} is known as an autosome. Name them in --autosomes.")
    return notes
