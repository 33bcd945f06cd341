"""What is known of each variant caller. Supporting another is an entry in `LAYOUTS`, `CALLERS` or both."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Layout:
    """Where a record keeps its read counts. Each count is the sum of its terms, such as `AD[1]`.

    Depth is ref + alt, or `depth` for callers without a ref count. `per_base` gives the terms for
    each of A, C, G and T, in which `{base}` is the letter and `{index}` its place in that order.
    """

    alt: str = ""
    ref: str = ""
    depth: str = ""
    per_base: str = ""
    needs: str = ""  # further terms that must be present
    in_info: bool = False
    single_breakends: bool = False  # it holds only for these


# Files can be merged from several callers, so each record takes the first layout that it has values for.
LAYOUTS = (
    Layout(alt="VD", ref="RD[0] RD[1]"),  # VarDict, whose older converter wrote strand counts in AD
    Layout(alt="AD[1]", ref="AD[0]"),
    Layout(per_base="{base}U[0]", needs="AU[1]"),  # Strelka SNVs: tier 1 only
    Layout(alt="TIR[0]", ref="TAR[0]"),  # Strelka indels
    Layout(alt="AD", ref="RD"),  # VarScan2
    Layout(alt="AO", ref="RO"),  # freebayes
    Layout(per_base="BCOUNT[{index}]"),  # SomaticSniper
    Layout(per_base="F{base}Z R{base}Z"),  # CaVEMan
    Layout(per_base="{base}A"),  # CaVEMan before 2013
    Layout(alt="PU NU", depth="PR NR"),  # Sanger Pindel
    Layout(alt="NV", depth="NR"),  # Platypus
    Layout(alt="AD", depth="ADP"),  # Octopus before 0.7
    Layout(alt="AD", depth="DP", needs="NDP"),  # ClairS before 0.1.2
    Layout(alt="DP4[2] DP4[3]", ref="DP4[0] DP4[1]"),
    Layout(alt="t_alt_count", ref="t_ref_count", in_info=True),  # PCAWG consensus
    Layout(alt="DP4[2] DP4[3]", ref="DP4[0] DP4[1]", in_info=True),  # LoFreq
)
# ClairS also counts each base, which checks its AD.
BASE_COUNTS = Layout(per_base="{base}U")
STRUCTURAL_LAYOUTS = (
    Layout(alt="AO", ref="RO"),  # SVTyper
    Layout(alt="SU", depth="SU"),  # LUMPY alone counts no reference reads
    Layout(alt="PR[1] SR[1]", ref="PR[0] SR[0]"),  # Manta
    Layout(alt="PR[1]", ref="PR[0]"),
    Layout(alt="DV RV", ref="DR RR"),  # Delly
    Layout(alt="DV", ref="DR"),  # Sniffles2, and other callers of long reads
    Layout(alt="BVF", ref="REF REFPAIR", single_breakends=True),  # GRIDSS
    Layout(alt="VF", ref="REF REFPAIR"),  # GRIDSS and ESVEE
    Layout(alt="AD", depth="DP", needs="DR"),  # SvABA
)

# What tlsub-filter writes.
FILTER_MARK, FILTER_WARNING, CALLER_FILTER = "##tlsub_filter=", "##tlsub_warning=", "CALLER_FILTER"
# By name, the marks of the callers of structural variants.
STRUCTURAL_CALLERS = {
    "LUMPY": r"^##source=LUMPY|\bSU:PE:SR\b|\bQR:QA:RS:AS\b",
    "Manta": r"^##source=GenerateSVCandidates|\tManta[A-Z]+:",
    "Delly": r"SVMETHOD=EMBL\.DELLY|^##INFO=<ID=SVMETHOD,",
    "ESVEE": r"^##[eE]sveeVersion",
    "GRIDSS": r"^##gridssVersion|\tgridss\w+\t",
    "Sniffles2": r"^##source=Sniffles2",
    "svaba": r"^##source=svaba",
}


@dataclass(frozen=True)
class Caller:
    """All patterns are regular expressions. `mark` is sought in the header and the first record."""

    name: str
    mark: str
    also_passing: tuple[str, ...] = ()  # FILTER values besides PASS
    not_somatic: str = ""  # matches the INFO of records that pass without being somatic
    somatic_status_field: str = ""  # a FORMAT field that is 2 in the tumour of a somatic record
    compare_genotypes: bool = False  # the caller does not tell somatic from germline
    paired_in_one_column: str = ""  # matches the opening of a one-column file that had a matched normal
    hides_pairing: bool = False  # a paired run's file can look just like a tumour-only one
    filter_step: str = ""  # what must be run on the caller's raw output
    note: str = ""


_ALWAYS = "^"

CALLERS = (
    Caller(
        "Mutect2",
        r"^##source=(Mutect2|FilterMutectCalls)|^##filtering_status=|^##GATKCommandLine\S*=<ID=Mu[tT]ect2",
        filter_step="FilterMutectCalls",
    ),
    Caller("MuTect", r"^##FORMAT=<ID=FA,|ID=MuTect,|^##FILTER=<ID=REJECT,.*confident somatic"),
    Caller("Strelka", r"^##source=strelka|\bSUBDP:AU:CU\b|\bTAR:TIR\b", paired_in_one_column=r"^##INFO=<ID=SOMATIC,"),
    Caller("VarScan2", r"^##source=VarScan2|\bRD:AD:FREQ\b", not_somatic=r"(^|;)SS=[^2]"),
    Caller(
        "MuSE",
        r"^##MuSE_version",
        also_passing=("Tier1", "Tier2", "Tier3", "Tier4"),
        paired_in_one_column=_ALWAYS,
        note="MuSE's tiers 1 to 4 count as passing.",
    ),
    Caller("SomaticSniper", r"\bIGT:.*\bBCOUNT\b", somatic_status_field="SS", filter_step="its false-positive filter"),
    Caller("CaVEMan", r"\bFAZ(_1)?:FCZ|\bAA:CA:GA:TA\b", filter_step="cgpFlagCaVEMan"),
    Caller("Pindel", r"^##source=pindel|\bPR:NR:PU:NU\b", note="Pindel does not mark calls as somatic."),
    Caller("VarDict", r"^##INFO=<ID=SHIFT3,|;SHIFT3=", not_somatic=r"(^|;)STATUS=(?!StrongSomatic|LikelySomatic)"),
    Caller("LoFreq", r"^##source=lofreq", paired_in_one_column=r"^##INFO=<ID=(SOMATIC|UQ),"),
    Caller("SAGE", r"^##(sage|purple)Version|^##FORMAT=<ID=RC_CNT,"),
    Caller("DRAGEN", r"^##DRAGEN(CommandLine|Version)"),
    Caller(
        "DeepSomatic",
        r"^##FILTER=<ID=GERMLINE,Description=.Non somatic",
        paired_in_one_column=r":NDP\b|:NAD\b",  # from version 1.10
        hides_pairing=True,
    ),
    Caller("ClairS-TO", r"^##source=ClairS-TO"),
    Caller("ClairS", r"^##source=ClairS(?!-TO)|\bNAF:NDP\b", paired_in_one_column=_ALWAYS),
    Caller("TNscope", r"^##SentieonCommandLine\.TN"),
    Caller("Octopus", r"^##octopus=|^##FORMAT=<ID=HSS,", not_somatic=r"\A(?!(.*;)?SOMATIC(;|$))"),
    Caller("PCAWG consensus", r"\bt_alt_count=", paired_in_one_column=_ALWAYS),
    Caller("freebayes", r"^##source=freeBayes", compare_genotypes=True, filter_step="a somatic filter"),
    Caller("Platypus", r"^##source=Platypus", compare_genotypes=True),
    Caller("a germline caller", r"^##DeepVariant_version|ID=HaplotypeCaller\b", compare_genotypes=True),
)
OTHER = Caller("unknown", "", paired_in_one_column=_ALWAYS)

# Header lines that name the tumour's and the normal's columns.
TUMOUR_MARKS = (
    r"^##tumor_sample=(.+)$",
    r"^##PEDIGREE=<Derived=([^,>]+)",
    r"^##SAMPLE=<ID=([^,>]+),Genomes=Tumou?r",
    r"--tumor[_-]sample[ =]([^\s\"]+)",
    r"\btumor_sample_name=([^\s\"]+)",
    r"[\t;]SAMPLE=([^;\t]+);",  # VarDict, in the first record
)
NORMAL_MARKS = (
    r"^##normal_sample=(.+)$",
    r"^##PEDIGREE=<.*Original=([^,>]+)",
    r"^##SAMPLE=<ID=([^,>]+),Genomes=Germline",
    r"--normal[_-]sample[ =]([^\s\"]+)",
    r"\bnormal_sample_name=([^\s\"]+)",
)


def recognise(opening: str) -> list[Caller]:
    """Every caller whose marks a header and first record have, since merged files have several."""
    opening = without_contigs(opening)
    return [caller for caller in CALLERS if re.search(caller.mark, opening, re.MULTILINE)] or [OTHER]


def structural_caller(opening: str) -> str | None:
    opening = without_contigs(opening)
    return next((name for name, mark in STRUCTURAL_CALLERS.items() if re.search(mark, opening, re.MULTILINE)), None)


def without_contigs(header: str) -> str:
    return re.sub(r"\n##contig=.*", "", header)
