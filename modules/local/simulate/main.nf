include { batchCommand ; versionsCommand } from '../../../subworkflows/local/utils/commands'
include { flags } from '../../../subworkflows/local/utils/tasks'

process SIMULATE {
    tag "${meta.id}"
    label 'process_single'

    input:
    val meta

    output:
    tuple val(meta), path('*.npz'), emit: set
    path 'versions.yml', emit: versions

    script:
    def runs = [flags(kind: 'training', recipe: meta.recipe, tumours: meta.tumours, seed: meta.seed, output: "${meta.id}.npz")]
    """
    ${batchCommand(task, 'simulate', runs, task.ext.args)}
    ${versionsCommand(task, 'simulate')}
    """

    stub:
    """
    touch ${meta.id}.npz
    touch versions.yml
    """
}
