include { requireImage } from '../../../subworkflows/local/utils/commands'

process ALIGN_FRAGMENTS {
    tag "${meta.id}"
    label 'process_low'
    label 'sequencing'

    input:
    tuple val(meta), path(reference), path(fragments)

    output:
    tuple val(meta), path(reference), path('*.bam'), path('*.bam.bai'), emit: bam
    path 'versions.yml', emit: versions

    script:
    requireImage(task)
    def name = meta.proportion ? 'TUMOUR' : 'NORMAL'
    """
    art_illumina --seqSys HS25 --amplicon --paired --noALN --len 100 --rcount 1 --rndSeed ${meta.seed} \\
        --in ${fragments} --out reads ${task.ext.args ?: ''} > art.log
    bwa index ${reference}
    bwa mem -t ${task.cpus} -K 10000000 -R '@RG\\tID:${name}\\tSM:${name}' ${reference} reads1.fq reads2.fq \\
        | samblaster --addMateTags \\
        | samtools sort -o ${name}.bam
    samtools index ${name}.bam
    rm reads1.fq reads2.fq
    cat > versions.yml <<VERSIONS
    "${task.process}":
        art: \$(grep -o -m 1 'Version [0-9.]*' art.log | cut -d ' ' -f 2)
        bwa: \$(bwa 2>&1 | sed -n 's/^Version: //p')
        samtools: \$(samtools --version | sed -n '1s/samtools //p')
    VERSIONS
    """

    stub:
    """
    touch ${meta.id}.bam ${meta.id}.bam.bai
    touch versions.yml
    """
}
