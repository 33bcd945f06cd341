include { samplesCommand ; versionsCommand } from '../../../subworkflows/local/utils/commands'
include { flags ; sampleStem ; stagedPath } from '../../../subworkflows/local/utils/tasks'

process TLSUB_FILTER {
    tag "${meta.id}"
    label 'process_single'

    input:
    tuple val(meta), path(inputs, stageAs: 'input*/*', arity: '0..*')
    path models, stageAs: 'model*/*', arity: '0..*'
    val shipped
    val settings

    output:
    tuple val(meta), path('*.filtered', type: 'dir', arity: '1..*'), emit: filtered
    tuple val(meta), path('short_of_memory.txt'), emit: short_of_memory, optional: true
    path 'versions.yml', emit: versions

    script:
    def options = (models.toList() + shipped).collect { model -> "--model=${model}" } + ['--keep-going'] + flags(settings)
    def runs = meta.samples.withIndex().collect { sample, index ->
        def folder = "${sampleStem(task.ext.prefix ?: meta.id, index)}.filtered"
        def structural = sample.structural == null ? [:] : ['sv-vcf': stagedPath(sample.structural, inputs), 'sv-output': "${folder}/filtered.sv.vcf.gz"]
        [stagedPath(sample.variants, inputs)] + options + flags(structural + sample.details.subMap('sample', 'patient', 'tumour', 'normal') + [output: "${folder}/filtered.vcf.gz"])
    }
    """
    ${samplesCommand(task, 'tlsub-filter', runs, task.ext.args)}
    ${versionsCommand(task, 'tlsub-filter')}
    """

    stub:
    """
    for folder in ${meta.samples.indices.collect { index -> "${sampleStem(meta.id, index)}.filtered" }.join(' ')}; do
        mkdir \$folder && touch \$folder/filtered.vcf.gz
    done
    touch versions.yml
    """
}
