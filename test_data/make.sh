#!/usr/bin/env bash
# Rewrites this folder's tumours with vafscope's own simulator.
set -euo pipefail
cd "$(dirname "$0")"
simulate() {
    vafscope simulate --kind vcf --name "$1" --output "$1.vcf.gz" --truth "$1.truth" "${@:2}"
}
simulate neutral --subclones 0 --mutation-rate 60 --clonal-mutations 1200 --depth 160 --purity 0.85 --seed 7
simulate one_subclone --fraction 0.55 --emergence 10 --mutation-rate 45 --clonal-mutations 1500 --depth 140 --purity 0.8 --seed 2
simulate two_subclones --fraction 0.68 --emergence 9 --fraction 0.34 --emergence 14 --mutation-rate 40 \
    --clonal-mutations 1000 --depth 250 --purity 0.9 --caller strelka2 --seed 3
simulate too_poor --subclones 0 --mutation-rate 10 --clonal-mutations 300 --depth 30 --purity 0.35 --seed 4
awk 'NR == 1 || FNR > 1' {neutral,one_subclone,two_subclones,too_poor}.truth >truth.tsv
rm ./*.truth
