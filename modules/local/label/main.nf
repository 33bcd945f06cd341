include { batchCommand ; flags ; versionsCommand } from '../../../subworkflows/local/utils/tasks'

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
    ${batchCommand('label', runs, task.ext.args)}
    ${versionsCommand(task.process, 'label')}
    """

    stub:
    """
    mkdir ${meta.id}
    touch ${meta.id}/${vcf.simpleName}.labels.tsv
    touch versions.yml
    """
}
