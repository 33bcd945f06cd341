include { batchCommand ; versionsCommand } from '../../../subworkflows/local/utils/commands'
include { flags ; stagedPath } from '../../../subworkflows/local/utils/tasks'

process PATIENT {
    tag "${meta.id}"
    label 'process_single'

    input:
    tuple val(meta), path(results, stageAs: 'result*.json', arity: '2..*'), path(mutations, stageAs: 'mutations*.tsv.gz', arity: '2..*'), path(reads, stageAs: 'reads*/*', arity: '0..*'), path(indexes, stageAs: 'reads*/*', arity: '0..*'), path(beds, stageAs: 'targets*/*', arity: '0..*')
    path reference, stageAs: 'reference/*', arity: '0..*'
    path genes, stageAs: 'genes/*'
    path signatures, stageAs: 'signatures/*'
    val settings

    output:
    tuple val(meta), path('patient', type: 'dir'), emit: folder
    path 'versions.yml', emit: versions

    script:
    // Nextflow would escape a path's spaces for a shell, but these arguments travel as JSON.
    def tables = mutations.collect { path -> "--mutations=${path}" } + meta.bams.collect { sample, place -> "--bam=${sample}=${stagedPath(place, reads).toString()}" }
    def targets = meta.targets.collect { sample, place -> "--targets=${sample}=${stagedPath(place, beds).toString()}" }
    def files = [fasta: reference ? reference[0] : null, genes: genes ?: null, signatures: signatures ?: null, outdir: 'joined', jobs: task.cpus]
    """
    ${batchCommand(task, 'patient', [results.toList() + tables + targets + ['--keep-going'] + flags(settings + files)], task.ext.args)}
    mv joined/patients/* patient
    ${versionsCommand(task, 'patient')}
    """

    stub:
    """
    mkdir patient
    touch versions.yml
    """
}
