include { batchCommand ; flags ; versionsCommand } from '../../../subworkflows/local/utils/tasks'

process PURITY_ADJUST {
    tag "${meta.id}"
    label 'process_single'

    input:
    tuple val(meta), path(inputs, stageAs: 'input*/*', arity: '0..*')

    output:
    tuple val(meta), path('*.adjusted.tsv', arity: '1..*'), emit: adjusted
    path 'versions.yml', emit: versions

    script:
    def prefix = task.ext.prefix ?: meta.id
    def runs = meta.samples.withIndex().collect { sample, index ->
        def paths = sample.subMap('variants', 'purity', 'segments').collectEntries { name, place -> [name, place instanceof Integer ? inputs[place] : place] }
        def output = "${prefix}.${index.toString().padLeft(6, '0')}.adjusted.tsv"
        flags(sample: sample.name, patient: sample.patient, tumour: sample.tumour, purity: paths.purity, segments: paths.segments, output: output) + ['--keep-going', paths.variants]
    }
    """
    ${batchCommand('purity-adjust', runs, task.ext.args)}
    ${versionsCommand(task.process, 'purity-adjust')}
    """

    stub:
    """
    touch ${meta.samples.indices.collect { index -> "${meta.id}.${index}.adjusted.tsv" }.join(' ')}
    touch versions.yml
    """
}
