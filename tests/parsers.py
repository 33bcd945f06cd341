"""Each parser that we wrote, as a function of a file, with small valid inputs to mutate."""

from contextlib import suppress

from tests.support import vcf_text
from vafscope.adjust.stage import adjust
from vafscope.core.samples import Sample, SampleNames, TumourFacts
from vafscope.filter.features import read_call_set
from vafscope.filter.labels import label
from vafscope.filter.sources import read_sources_sheet, read_truth
from vafscope.read.fasta import read_bases
from vafscope.read.genes import read_genes
from vafscope.read.purity import read_purity_table
from vafscope.read.purity_files import read_purity
from vafscope.read.segments import read_segments
from vafscope.read.sheet import read_sheet
from vafscope.read.targets import read_targets
from vafscope.read.variants import read_variants
from vafscope.store.mutation_table import read_adjusted, read_adjusted_record
from vafscope.store.simulation_table import read_simulations
from vafscope.support.errors import InputError

_ANN = '##INFO=<ID=CSQ,Number=.,Type=String,Description="Format: Allele|Consequence|SYMBOL|HGVSp">'
_RECORD = '##vafscope={"vafscope_version":"0","sample":"s","source":{"file":"f","caller":"c","records":1}}\n'


def _variants(path):
    calls = read_variants(path, SampleNames(sample="s"))
    adjust(Sample("s", path).record, calls, TumourFacts(0.5), None)


def _calls_to_filter(path):
    label(read_call_set(path, SampleNames(), keep_sites=True), read_truth(path))


def _purity_table(path):
    table = read_purity_table(path)
    return [table.facts(name) for name in table.rows_of]


PARSERS = {
    "vcf": (
        [_variants, _calls_to_filter],
        [
            vcf_text(
                "1 5 . A C 9 PASS CSQ=C|missense_variant|G|x:p.A1B GT:AD 0/0:9,0 0/1:5,5",
                header=["##source=Mutect2", _ANN],
            ),
            vcf_text(
                "X 5 . A C . . SS=2 AU:CU:GU:TU 9,9:0,0:0,0:0,0 5,5:4,4:0,0:0,0",
                "1 7 . AT A . . . TAR:TIR 9,9:0,0 5,5:4,4",
            ),
            vcf_text(
                "1 5 . A G . . . GT:IGT:BCOUNT:SS 0/0:0:9,0,0,0:0 0/1:1:5,0,4,0:2",
                samples=("a", "b"),
                header=["##source=freeBayes"],
            ),
            vcf_text("1 5 . A G . PASS DP4=1,2,3,4;t_alt_count=3;t_ref_count=4", samples=()),
            vcf_text(
                "1 5 a N N]1:90] 0 . SVTYPE=BND;MATEID=b;CIPOS=-1,1 GT:SU:PE:SR 0/0:4:3:1",
                "1 9 b N <DEL> 0 . END=99 GT:SU:PE:SR 0/1:4:3:1",
                samples=("T",),
            ),
        ],
    ),
    "mutation tables": (
        [
            _variants,
            lambda path: read_adjusted(path, read_adjusted_record(path)),
            lambda path: read_simulations(path, "lineage"),
        ],
        [
            "sample,chrom,pos,ref,alt,alt_reads,depth,major_cn,minor_cn\ns,1,5,A,C,4,9,1,1\nt,X,6,A,-,4,9,NA,NA\n",
            "Tumor_Sample_Barcode\tChromosome\tStart_Position\tReference_Allele\tTumor_Seq_Allele2\tt_alt_count\tt_ref_count\ns\t1\t5\tA\tC\t4\t5\n",
            _RECORD
            + "chrom\tpos\tref\talt\talt_reads\tdepth\ttotal_cn\tminor_cn\tuse\tgene\tprotein_change\n1\t5\tA\tC\t4\t9\t2\t1\tused\tNA\tNA\n",
            "id\tname\tvar_reads\ttotal_reads\tvar_read_prob\ns0\t1_12345\t5\t20\t0.5\n",
            "mutation_id,sample_id,ref_counts,alt_counts,normal_cn,major_cn,minor_cn,tumour_content\nX:5:A:C,s,5,5,1,1,0,0.5\n",
            "alt_reads\tdepth\tpurity\tx\n1,2,3\t9,9,9\t1\t0.5\n",
        ],
    ),
    "copy number and purity": (
        [
            lambda path: read_segments(path, SampleNames(sample="s")),
            lambda path: read_purity(path, SampleNames(sample="s")),
            _purity_table,
        ],
        [
            "sample\tchr\tstartpos\tendpos\tnMaj1_A\tnMin1_A\tfrac1_A\ns\t1\t1\t9\t1\t1\t1\nt\t1\t1\t9\t2\t1\t0.5\n",
            "chrom,start,end,cf.em,tcn.em,lcn.em,num.mark,Purity\n1,1,9,0.3,1,0,5,0.3\n23,1,9,1,2,NA,5,0.3\n",
            "#chromosome start end copyNumber actualBAF\n1 1 9 2.1 0.5\n",
            "1\t0\t200\t3\tgain\tAAB\t1\n",
            "1,1,5,9,2,1,3,0\n",
            vcf_text(
                "1 9 . N <DUP> . PASS END=20;HET CN:MCN 3:1", header=["##EstimatedTumorPurity=0.6"], samples=("s",)
            ),
            "who,chr,start,end,major_CN_allele,minor_CN_allele,tumor_clonality\ns,1,1,9,2,1,0.6\nt,1,1,9,1,0,0.3\n",
            "rho\tpsi\nASCAT\t0.5\t2\nFRAC_GENOME\t0.6\t2\n",
            "Normal contamination estimate:\t0.25\n",
            "Sample;Purity (%)\nx;10\ns;55,5\n",
        ],
    ),
    "sheets and lists": (
        [read_sheet, read_sources_sheet, read_genes, read_targets, lambda path: read_bases(path, 10**5)],
        [
            'title\nsample,vcf,purity,segments,patient\n007,~/a.vcf,80%,"b c",P\n',
            "vcf;truth;proportion\na;b;5%\n",
            "gene\nTP53\n",
            "track name=a\nchrom start end\nchr1\t0\t9\tTP53\n",
            ">a\n" + "ACGT" * 8000 + "\n",
        ],
    ),
}


def parse(kind, path):
    """Return the parsers that read the file. Anything but a result or an InputError is a fault."""
    accepting = []
    for parser in PARSERS[kind][0]:
        with suppress(InputError):
            parser(path)
            accepting.append(parser)
    return accepting
