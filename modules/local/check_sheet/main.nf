include { batchCommand ; versionsCommand } from '../../../subworkflows/local/utils/commands'
include { flags } from '../../../subworkflows/local/utils/tasks'

process CHECK_SHEET {
    tag "${meta.id}"
    label 'process_single'

    input:
    tuple val(meta), path(sheet, stageAs: 'sheet/*'), path(purity_table, stageAs: 'purities/*'), path(segments, stageAs: 'segments/*')

    output:
    tuple val(meta), path('samples.json'), emit: samples
    path 'notes.txt', emit: notes
    path 'versions.yml', emit: versions

    script:
    def runs = [flags(input: sheet, 'purity-table': purity_table ?: null, segments: segments ?: null, columns: meta.columns, 'group-by': meta.group_by, base: meta.folder, 'allow-urls': true, output: 'samples.json')]
    """
    ${batchCommand(task, 'check-sheet', runs, task.ext.args)} 2> notes.txt || { cat notes.txt >&2; exit 1; }
    ${versionsCommand(task, 'check-sheet')}
    """

    stub:
    """
    echo '[{"sample": "stub", "vcf": "stub.vcf", "given_as": {}}]' > samples.json
    touch notes.txt versions.yml
    """
}
