include { batchCommand ; versionsCommand } from '../../../subworkflows/local/utils/commands'
include { flags } from '../../../subworkflows/local/utils/tasks'

process CHECK_SOURCES {
    tag "${meta.id}"
    label 'process_single'

    input:
    tuple val(meta), path(sheet, stageAs: 'sheet/*')

    output:
    tuple val(meta), path('sources.json'), emit: sources
    path 'versions.yml', emit: versions

    script:
    def runs = [[sheet] + flags(base: meta.folder, output: 'sources.json')]
    """
    ${batchCommand(task, 'check-sources', runs, task.ext.args)}
    ${versionsCommand(task, 'check-sources')}
    """

    stub:
    """
    echo '[]' > sources.json
    touch versions.yml
    """
}
