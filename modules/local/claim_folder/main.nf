include { batchCommand } from '../../../subworkflows/local/utils/commands'
include { flags } from '../../../subworkflows/local/utils/tasks'

process CLAIM_FOLDER {
    label 'process_single'
    // The folder may have changed since any earlier run.
    cache false

    input:
    path plan, stageAs: 'plan.json'
    tuple val(outdir), path(lock, stageAs: 'lock')

    output:
    val true, emit: claimed

    script:
    """
    ${batchCommand(task, 'publish', [[plan] + flags(outdir: outdir)], task.ext.args)}
    """

    stub:
    """
    true
    """
}
