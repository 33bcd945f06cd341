include { batchCommand ; versionsCommand } from '../../../subworkflows/local/utils/commands'
include { flags } from '../../../subworkflows/local/utils/tasks'

process TRAIN_FILTER {
    tag "${meta.id}"
    label 'process_low'

    input:
    tuple val(meta), path(inputs, stageAs: 'input*/*', arity: '0..*')
    val settings

    output:
    path 'filter.npz', emit: model
    path 'versions.yml', emit: versions

    script:
    def sources = meta.sources.collect { source ->
        "--source=${[inputs[source.vcf], inputs[source.truth], source.tumour ?: '', source.reference == null ? '' : inputs[source.reference]].join('::')}"
    }
    def runs = [sources + flags(settings + [output: 'filter.npz'])]
    """
    ${batchCommand(task, 'train', runs, task.ext.args)}
    ${versionsCommand(task, 'train')}
    """

    stub:
    """
    touch filter.npz
    touch versions.yml
    """
}
