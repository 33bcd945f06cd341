include { batchCommand ; versionsCommand } from '../../../subworkflows/local/utils/commands'
include { flags } from '../../../subworkflows/local/utils/tasks'

process PLANT_VARIANTS {
    tag "${meta.id}"
    label 'process_single'

    input:
    tuple val(meta), path(fasta, stageAs: 'genome/*')

    output:
    tuple val(meta), path('*/reference.fa'), path('*/fragments.fa'), emit: library
    tuple val(meta), path('*/truth.small.vcf'), path('*/truth.sv.vcf'), emit: truth
    path 'versions.yml', emit: versions

    script:
    def runs = [[fasta] + flags(meta.subMap('proportion', 'coverage', 'bases', 'seed') + [outdir: meta.id])]
    """
    ${batchCommand(task, 'plant-variants', runs, task.ext.args)}
    ${versionsCommand(task, 'plant-variants')}
    """

    stub:
    """
    mkdir ${meta.id}
    touch ${meta.id}/{reference.fa,fragments.fa,truth.small.vcf,truth.sv.vcf}
    touch versions.yml
    """
}
