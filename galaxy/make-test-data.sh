#!/usr/bin/env bash
# Rewrites test-data/ with vafscope's own simulator.
set -euo pipefail
mkdir -p "$(dirname "$0")/test-data"
cd "$(dirname "$0")/test-data"
vafscope simulate --kind vcf --output tumour.vcf --fraction 0.55 --emergence 14 --mutation-rate 8 \
    --clonal-mutations 200 --depth 200 --purity 0.8 --seed 1
vafscope purity-adjust tumour.vcf --purity 0.8 --output adjusted.tsv
vafscope featurize adjusted.tsv --output features.json
vafscope predict features.json --output prediction.json
vafscope cluster adjusted.tsv prediction.json --output mutations.tsv --result result.json
grep -v '^chr[1-9][0-9]' tumour.vcf >raw.vcf
grep -v weak_evidence raw.vcf | cut -f 1-8 >truth.vcf
python3 -c 'import pysam; pysam.tabix_compress("tumour.vcf", "tumour.vcf.gz", force=True)'
rm tumour.vcf
printf 'sample\tpurity\tTreatment arm\ntumour.vcf.gz\t0.8\tplacebo\ntruth.vcf\t0.5\tdrug\n' >purities.tsv
{
    printf '##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tTUMOR\n'
    printf 'chr1\t5000\tJ1\tN\t<DEL>\t.\tPASS\tSVTYPE=DEL;END=9000\tDR:DV\t60:40\n'
} | tee structural2.vcf >structural.vcf
printf 'sample\tvariant\tcoverage\tfilter\nA\t30\t100\tPASS\nB\t20\t80\toxog\n' >cohort.tsv
vafscope simulate --kind patients --output patient --biopsies 2 --clones 2 --mutation-rate 0 --clonal-mutations 40 --seed 2
for number in 1 2; do
    vafscope purity-adjust "patient/tumour/tumour_$number.tsv.gz" --purity 1 --output patient/adjusted.tsv
    vafscope featurize patient/adjusted.tsv --output patient/features.json
    vafscope predict patient/features.json --output patient/prediction.json
    vafscope cluster patient/adjusted.tsv patient/prediction.json --output "biopsy$number.tsv" --result "biopsy$number.json"
    gzip -dc "patient/tumour/tumour_$number.tsv.gz" >"counts$number.tsv"
done
printf 'sample\tpurity\tpatient\ttime\nbefore\t1\tP1\t0\nafter\t1\tP1\t90\n' >biopsies.tsv
printf 'chr1\t100\t200\n' >other_panel.bed
vafscope simulate --output groups --tumours 8 --mutation-rate 4 --clonal-mutations 60 --seed 3
printf 'sample\tchrom\tpos\tref\talt\talt_reads\tdepth\n' >groups.tsv
printf 'sample\tpurity\tgroup\n' >group_purities.tsv
tail -n +2 groups/samplesheet.tsv | cut -f 1-3 | while read -r sample vcf purity; do
    vafscope extract "groups/$vcf" --output groups/counts.tsv
    tail -n +2 groups/counts.tsv | sed "s/^/$sample\t/" >>groups.tsv
    printf '%s\t%s\tarm%s\n' "$sample" "$purity" $((${sample: -1} % 2)) >>group_purities.tsv
done
rm -r patient groups
