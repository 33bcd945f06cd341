include { samplesCommand ; versionsCommand } from '../../../subworkflows/local/utils/commands'
include { flags ; sampleStem ; stagedPath } from '../../../subworkflows/local/utils/tasks'

process PURITY_ADJUST {
    tag "${meta.id}"
    label 'process_single'

    input:
    tuple val(meta), path(inputs, stageAs: 'input*/*', arity: '0..*'), path(filtered, arity: '0..*')
    path reference, stageAs: 'reference/*', arity: '0..*'
    val settings

    output:
    tuple val(meta), path('*.adjusted.npz', arity: '1..*'), emit: adjusted
    tuple val(meta), path('short_of_memory.txt'), emit: short_of_memory, optional: true
    path 'versions.yml', emit: versions

    script:
    def runs = meta.samples.withIndex().collect { sample, index ->
        def variants = filtered ? "${filtered[index]}/filtered.vcf.gz" : stagedPath(sample.variants, inputs)
        def structural = filtered && sample.structural != null ? "${filtered[index]}/filtered.sv.vcf.gz" : stagedPath(sample.structural, inputs)
        def files = ['sv-vcf': structural, purity: stagedPath(sample.purity, inputs), segments: stagedPath(sample.segments, inputs), fasta: reference ? reference[0] : null, output: "${sampleStem(task.ext.prefix ?: meta.id, index)}.adjusted.npz"]
        [variants, '--keep-going'] + flags(files + settings + sample.details)
    }
    """
    ${samplesCommand(task, 'purity-adjust', runs, task.ext.args)}
    ${versionsCommand(task, 'purity-adjust')}
    """

    stub:
    """
    touch ${meta.samples.indices.collect { index -> "${sampleStem(meta.id, index)}.adjusted.npz" }.join(' ')}
    touch versions.yml
    """
}
