"""The fields that describe a call, for each caller.

A term is `I/KEY` for INFO, `T/KEY` or `N/KEY` for the tumour's or the normal's column, and `F/name` for one
of the caller's own filters. `[i]` picks one value of a list, and `?` asks whether a flag is present.
`a - b`, `a : b` (the ratio) and `a | b` (the share a / (a + b)) combine two terms. A feature that ends in `~` is taken
over the sample's median depth. The header's other numeric fields and flags join those that are declared here.
"""

from dataclasses import dataclass

RELATIVE = "~"


@dataclass(frozen=True)
class FeatureSet:
    caller: str
    terms: str

    @property
    def features(self) -> list[str]:
        return self.terms.replace(" - ", "-").replace(" : ", ":").replace(" | ", "|").split()


_INTERVALS = "I/IMPRECISE? I/CIPOS[1] - I/CIPOS[0] I/CIEND[1] - I/CIEND[0]"
# The 26 features of Zheng (2022).
PAPER = FeatureSet(
    "LUMPY",
    f"""{_INTERVALS} I/CIPOS95[1] - I/CIPOS95[0] I/CIEND95[1] - I/CIEND95[0] T/GT T/SU T/PE T/SR T/GQ T/SQ
    T/GL[0] T/GL[1] T/GL[2] T/DP T/RO T/AO T/QR T/QA T/RS T/AS T/ASC T/RP T/AP T/AB T/CN""",
)
DECLARED = (
    FeatureSet("LUMPY", f"{PAPER.terms} T/PE | T/SR T/AO : T/SU T/AS | T/RS T/AP | T/RP T/QA : T/AO N/SU"),
    FeatureSet(
        "Manta",
        f"""{_INTERVALS} I/SOMATICSCORE I/JUNCTION_SOMATICSCORE I/HOMLEN I/SVINSLEN I/BND_DEPTH I/MATE_BND_DEPTH
        T/PR[0] T/PR[1] T/SR[0] T/SR[1] N/PR[0] N/PR[1] N/SR[0] N/SR[1] T/PR[1] | T/PR[0] T/SR[1] | T/SR[0]""",
    ),
    FeatureSet(
        "Delly",
        f"""{_INTERVALS} I/PE I/SR I/MAPQ I/SRMAPQ I/SRQ I/CE I/HOMLEN I/INSLEN T/GT T/GQ T/DR T/DV T/RR T/RV
        N/GT N/DV N/RV T/DV | T/DR T/RV | T/RR T/RC : T/RCL T/RC : T/RCR N/RC : N/RCL""",
    ),
    FeatureSet(
        "GRIDSS",
        f"""{_INTERVALS} I/AS I/RAS I/CAS I/BA I/MQ I/BMQ I/HOMLEN I/SB I/IHOMPOS[1] - I/IHOMPOS[0] T/QUAL T/ASQ
        T/RASQ T/ASRP T/ASSR T/RP T/SR T/IC T/BQ T/BVF T/REF T/REFPAIR N/QUAL N/VF N/BVF""",
    ),
    FeatureSet(
        "ESVEE",
        """I/CIPOS[1] - I/CIPOS[0] I/IHOMPOS[1] - I/IHOMPOS[0] T/SF T/DF T/REF T/REFPAIR T/SB T/SF | T/DF N/VF""",
    ),
    FeatureSet("Sniffles2", "I/IMPRECISE? I/STDEV_POS I/STDEV_LEN T/GT T/GQ T/DR T/DV"),
    FeatureSet(
        "Mutect2",
        """I/TLOD I/NLOD I/NALOD I/GERMQ I/POPAF I/ECNT I/MPOS I/MBQ[0] I/MBQ[1] I/MMQ[0] I/MMQ[1] I/MFRL[1] - I/MFRL[0]
        I/ROQ I/STRANDQ I/PON? I/STR? I/TLOD : T/AD[1] T/AF T/PID? T/F1R2[1] T/F2R1[1] T/F1R2[1] | T/F2R1[1]
        T/SB[2] T/SB[3] T/SB[2] | T/SB[3] T/SB[0] | T/SB[1] F/PASS F/weak_evidence F/strand_bias F/base_qual F/map_qual
        F/clustered_events F/haplotype F/germline F/normal_artifact F/panel_of_normals F/orientation F/position
        F/fragment F/contamination F/slippage""",
    ),
    FeatureSet(
        "Strelka",
        """I/SomaticEVS I/QSS I/QSS_NT I/TQSS I/QSI I/QSI_NT I/MQ I/MQ0 I/ReadPosRankSum I/SNVSB I/IC I/IHP I/RC
        T/DP T/FDP T/SDP T/SUBDP T/DP50 T/FDP50 T/TOR[0] N/DP N/FDP N/SDP F/PASS""",
    ),
    FeatureSet(
        "SomaticSniper",
        """T/GT T/SS T/SSC T/GQ T/VAQ T/MQ T/BQ[0] T/BQ[1] T/AMQ[0] T/AMQ[1] T/DP4[2] T/DP4[3] T/DP4[2] | T/DP4[3]
        T/DP4[0] | T/DP4[1] N/GT N/GQ N/MQ N/BQ[0]""",
    ),
    FeatureSet(
        "freebayes",
        """I/MQM I/MQMR I/ODDS I/MEANALT I/NUMALT I/PAIRED I/PAIREDR I/EPP I/RPP I/SAP I/SAF I/SAR I/RPL I/RPR
        I/SAF | I/SAR I/RPL | I/RPR I/SRF | I/SRR T/QA T/QA : T/AO T/QR : T/RO N/QA T/GL[0] - T/GL[1] T/DP - T/RO""",
    ),
)
# For any other caller.
GENERAL_TERMS = "I/DP I/MQ I/SB I/SOMATIC? T/GT T/GQ T/DP N/GT N/DP F/PASS"
