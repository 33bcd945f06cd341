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
    tuple val(meta), path('short_of_memory.txt'), emit: short_of_memory, optional: true
    path 'versions.yml', emit: versions

    script:
    def runs = adjusted.collect { path ->
        def stem = path.name - '.adjusted.tsv'
        [path, "${stem}.prediction.json", '--keep-going', '--result', "${stem}.result.json", '--output', "${stem}.mutations.tsv.gz"] + flags(settings)
    }
    """
    ${samplesCommand(task, 'cluster', runs, task.ext.args)}
    ${versionsCommand(task, 'cluster')}
    """

    stub:
    """
    touch ${adjusted.collect { path -> path.name.replace('.adjusted.tsv', '.result.json') + ' ' + path.name.replace('.adjusted.tsv', '.mutations.tsv.gz') }.join(' ')}
    touch versions.yml
    """
}
