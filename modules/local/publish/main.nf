include { batchCommand } from '../../../subworkflows/local/utils/commands'
include { flags } from '../../../subworkflows/local/utils/tasks'

process PUBLISH {
    label 'process_single'
    // The folder may have changed since any earlier run.
    cache false

    input:
    path report, stageAs: 'report'
    path versions, stageAs: 'versions.yml'
    path plan, stageAs: 'plan.json'
    tuple val(outdir), path(lock, stageAs: 'lock')

    output:
    path 'failures.txt', emit: failures

    script:
    """
    ${batchCommand(task, 'publish', [[plan] + flags(outdir: outdir, report: report, versions: versions)], task.ext.args)} > failures.txt
    """

    stub:
    """
    touch failures.txt
    """
}
