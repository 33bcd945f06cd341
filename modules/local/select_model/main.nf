include { batchCommand ; versionsCommand } from '../../../subworkflows/local/utils/commands'

process SELECT_MODEL {
    tag "${meta.id}"
    label 'process_low'
    label 'training'

    input:
    tuple val(meta), path(trials, stageAs: 'trial*.onnx', arity: '1..*')

    output:
    tuple val(meta), path('model.onnx'), path('model.calibration.tsv'), emit: model
    path 'versions.yml', emit: versions

    script:
    def runs = [trials.toList() + ['--output=model.onnx']]
    """
    ${batchCommand(task, 'select-model', runs, task.ext.args)}
    ${versionsCommand(task, 'select-model')}
    """

    stub:
    """
    touch model.onnx model.calibration.tsv
    touch versions.yml
    """
}
