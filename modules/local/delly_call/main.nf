include { requireImage } from '../../../subworkflows/local/utils/commands'

process DELLY_CALL {
    tag "${meta.id}"
    label 'process_single'
    label 'sequencing'

    input:
    tuple val(meta), path(reference), path(tumour), path(tumour_index), path(normal), path(normal_index)

    output:
    tuple val(meta), path('*/delly.vcf.gz'), emit: vcf
    path 'versions.yml', emit: versions

    script:
    requireImage(task)
    """
    mkdir ${meta.id}
    samtools faidx ${reference}
    delly call --genome ${reference} --outfile calls.bcf ${task.ext.args ?: ''} ${tumour} ${normal}
    bcftools view --output-type z --output ${meta.id}/delly.vcf.gz calls.bcf
    cat > versions.yml <<VERSIONS
    "${task.process}":
        delly: \$(delly --version 2>&1 | sed -n 's/^Delly version: v//p')
    VERSIONS
    """

    stub:
    """
    mkdir ${meta.id}
    touch ${meta.id}/delly.vcf.gz
    touch versions.yml
    """
}
