include { batchCommand ; versionsCommand } from '../../../subworkflows/local/utils/tasks'

process REPORT {
    tag "${meta.id}"
    label 'process_low'

    input:
    tuple val(meta), path(results, stageAs: 'result*.json', arity: '1..*'), path(mutations, stageAs: 'mutations*.tsv.gz', arity: '1..*')

    output:
    path 'report/summary.tsv', emit: summary
    path 'report/*', emit: report
    path 'versions.yml', emit: versions

    script:
    def runs = [results.toList() + mutations.collect { path -> "--mutations=${path}" } + ['--outdir=report']]
    """
    ${batchCommand('report', runs, task.ext.args)}
    ${versionsCommand(task.process, 'report')}
    """

    stub:
    """
    mkdir report
    touch report/summary.tsv report/report.html
    touch versions.yml
    """
}
