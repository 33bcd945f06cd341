include { batchCommand ; flags ; versionsCommand } from '../../../subworkflows/local/utils/tasks'

process CHECK_SHEET {
    tag "${meta.id}"
    label 'process_single'

    input:
    tuple val(meta), path(sheet, stageAs: 'sheet/*'), path(purity_table, stageAs: 'purities/*')

    output:
    tuple val(meta), path('samples.json'), emit: samples
    path 'versions.yml', emit: versions

    script:
    def runs = [flags(input: sheet, 'purity-table': purity_table ?: null, base: meta.folder, output: 'samples.json')]
    """
    ${batchCommand('check-sheet', runs, task.ext.args)}
    ${versionsCommand(task.process, 'check-sheet')}
    """

    stub:
    """
    echo '[{"sample": "stub", "vcf": "stub.vcf"}]' > samples.json
    touch versions.yml
    """
}
