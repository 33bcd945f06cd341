include { batchCommand ; versionsCommand } from '../../../subworkflows/local/utils/commands'
include { flags } from '../../../subworkflows/local/utils/tasks'

process TRAIN {
    tag "${meta.id}"
    label 'process_high'
    label 'training'

    input:
    tuple val(meta), path(sets, arity: '1..*')

    output:
    tuple val(meta), path('*.onnx'), path('*.calibration.tsv'), emit: model
    path 'versions.yml', emit: versions

    script:
    def runs = [sets.collect { path -> "--set=${path}" } + flags(meta.settings + [jobs: task.cpus, output: "${meta.id}.onnx"])]
    """
    ${batchCommand(task, 'train', runs, task.ext.args)}
    ${versionsCommand(task, 'train')}
    """

    stub:
    """
    touch ${meta.id}.onnx ${meta.id}.calibration.tsv
    touch versions.yml
    """
}
