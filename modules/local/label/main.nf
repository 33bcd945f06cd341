include { batchCommand ; versionsCommand } from '../../../subworkflows/local/utils/commands'
include { flags } from '../../../subworkflows/local/utils/tasks'

process LABEL {
    tag "${meta.id}"
    label 'process_single'

    input:
    tuple val(meta), path(vcf), path(truth)

    output:
    tuple val(meta), path('*/*.labels.tsv'), emit: labels
    path 'versions.yml', emit: versions

    script:
    def runs = [[vcf] + flags(truth: truth, output: "${meta.id}/${vcf.simpleName}.labels.tsv")]
    """
    ${batchCommand(task, 'label', runs, task.ext.args)}
    ${versionsCommand(task, 'label')}
    """

    stub:
    """
    mkdir ${meta.id}
    touch ${meta.id}/${vcf.simpleName}.labels.tsv
    touch versions.yml
    """
}
