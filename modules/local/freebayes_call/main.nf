include { requireImage } from '../../../subworkflows/local/utils/commands'

process FREEBAYES_CALL {
    tag "${meta.id}"
    label 'process_single'
    label 'sequencing'

    input:
    tuple val(meta), path(reference), path(tumour), path(tumour_index), path(normal), path(normal_index)

    output:
    tuple val(meta), path('*/freebayes.vcf.gz'), emit: vcf
    path 'versions.yml', emit: versions

    script:
    requireImage(task)
    """
    mkdir ${meta.id}
    samtools faidx ${reference}
    freebayes --fasta-reference ${reference} --pooled-continuous --pooled-discrete --allele-balance-priors-off \\
        --min-alternate-fraction 0.01 --min-alternate-count 2 --min-base-quality 20 --min-mapping-quality 20 \\
        --use-best-n-alleles 3 --haplotype-length 0 ${task.ext.args ?: ''} ${tumour} ${normal} \\
        | bcftools norm --fasta-ref ${reference} --multiallelics - --force \\
        | bcftools view --samples TUMOUR,NORMAL \\
        | bcftools view --include 'FORMAT/AO[0:0] >= 2 && FORMAT/AO[1:0] <= 1' --output-type z --output ${meta.id}/freebayes.vcf.gz
    cat > versions.yml <<VERSIONS
    "${task.process}":
        freebayes: \$(freebayes --version | sed 's/^version: *v//')
        bcftools: \$(bcftools --version | sed -n '1s/bcftools //p')
    VERSIONS
    """

    stub:
    """
    mkdir ${meta.id}
    touch ${meta.id}/freebayes.vcf.gz
    touch versions.yml
    """
}
