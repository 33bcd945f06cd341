include { batchCommand ; versionsCommand } from '../../../subworkflows/local/utils/commands'
include { flags } from '../../../subworkflows/local/utils/tasks'

process REPORT {
    tag "${meta.id}"
    label 'process_low'

    input:
    tuple val(meta), path(results, stageAs: 'result*.json', arity: '1..*'), path(mutations, stageAs: 'mutations*.tsv.gz', arity: '1..*'), path(filtered, stageAs: 'filtered*', arity: '0..*'), path(packed, stageAs: 'packed*.npz', arity: '0..*')
    path patients, stageAs: 'patient*', arity: '0..*'
    path reference, stageAs: 'reference/*', arity: '0..*'
    path genes, stageAs: 'genes/*'
    path signatures, stageAs: 'signatures/*'
    val settings

    output:
    path 'report/summary.tsv', emit: summary
    path 'report/pipeline_info/outputs.txt', emit: manifest
    path 'report', type: 'dir', emit: folder
    path 'report/**', type: 'file', emit: report
    path 'versions.yml', emit: versions

    script:
    def tables = mutations.collect { path -> "--mutations=${path}" } + filtered.collect { path -> "--filtered=${path}" } + packed.collect { path -> "--packed=${path}" }
    def joined = patients.collect { path -> "--patient=${path}" }
    def runs = [results.toList() + tables + joined + ['--keep-going'] + flags(settings + [fasta: reference ? reference[0] : null, genes: genes ?: null, signatures: signatures ?: null, jobs: task.cpus, outdir: 'report'])]
    """
    ${batchCommand(task, 'report', runs, task.ext.args)}
    ${versionsCommand(task, 'report')}
    """

    stub:
    """
    mkdir -p report/pipeline_info
    touch report/summary.tsv report/report.html report/pipeline_info/outputs.txt
    touch versions.yml
    """
}
