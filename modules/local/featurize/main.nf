include { samplesCommand ; versionsCommand } from '../../../subworkflows/local/utils/commands'
include { flags } from '../../../subworkflows/local/utils/tasks'

process FEATURIZE {
    tag "${meta.id}"
    label 'process_single'

    input:
    tuple val(meta), path(adjusted, arity: '1..*')
    val settings

    output:
    tuple val(meta), path('*.features.json', arity: '1..*'), emit: features
    tuple val(meta), path('short_of_memory.txt'), emit: short_of_memory, optional: true
    path 'versions.yml', emit: versions

    script:
    def runs = adjusted.collect { path -> [path, '--keep-going', '--output', path.name.replace('.adjusted.npz', '.features.json')] + flags(settings) }
    """
    ${samplesCommand(task, 'featurize', runs, task.ext.args)}
    ${versionsCommand(task, 'featurize')}
    """

    stub:
    """
    touch ${adjusted.collect { path -> path.name.replace('.adjusted.npz', '.features.json') }.join(' ')}
    touch versions.yml
    """
}
