include { samplesCommand ; versionsCommand } from '../../../subworkflows/local/utils/commands'
include { flags } from '../../../subworkflows/local/utils/tasks'

process CLUSTER {
    tag "${meta.id}"
    label 'process_single'

    input:
    tuple val(meta), path(adjusted, arity: '1..*'), path(predictions, arity: '1..*')
    val settings

    output:
    tuple val(meta), path('*.result.json', arity: '1..*'), path('*.mutations.tsv.gz', arity: '1..*'), emit: results
    tuple val(meta), path('*.clustered.npz', arity: '1..*'), emit: packed
    tuple val(meta), path('short_of_memory.txt'), emit: short_of_memory, optional: true
    path 'versions.yml', emit: versions

    script:
    def runs = adjusted.collect { path ->
        def stem = path.name - '.adjusted.npz'
        [path, "${stem}.prediction.json", '--keep-going', '--result', "${stem}.result.json", '--output', "${stem}.mutations.tsv.gz", '--packed', "${stem}.clustered.npz"] + flags(settings)
    }
    """
    ${samplesCommand(task, 'cluster', runs, task.ext.args)}
    ${versionsCommand(task, 'cluster')}
    """

    stub:
    """
    touch ${adjusted.collect { path -> "${path.name - '.adjusted.npz'}.{result.json,mutations.tsv.gz,clustered.npz}" }.join(' ')}
    touch versions.yml
    """
}
