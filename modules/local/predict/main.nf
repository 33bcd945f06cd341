include { samplesCommand ; versionsCommand } from '../../../subworkflows/local/utils/commands'
include { flags } from '../../../subworkflows/local/utils/tasks'

process PREDICT {
    tag "${meta.id}"
    label 'process_single'

    input:
    tuple val(meta), path(features, arity: '1..*')
    path model, stageAs: 'model/*'
    val settings

    output:
    tuple val(meta), path('*.prediction.json', arity: '1..*'), emit: predictions
    tuple val(meta), path('short_of_memory.txt'), emit: short_of_memory, optional: true
    path 'versions.yml', emit: versions

    script:
    def options = flags(model ? settings + [model: model] : settings)
    def runs = features.collect { path -> [path, '--keep-going', '--output', path.name.replace('.features.json', '.prediction.json')] + options }
    """
    ${samplesCommand(task, 'predict', runs, task.ext.args)}
    ${versionsCommand(task, 'predict')}
    """

    stub:
    """
    touch ${features.collect { path -> path.name.replace('.features.json', '.prediction.json') }.join(' ')}
    touch versions.yml
    """
}
