include { CLUSTER } from '../../../modules/local/cluster'
include { FEATURIZE } from '../../../modules/local/featurize'
include { PREDICT } from '../../../modules/local/predict'
include { PURITY_ADJUST } from '../../../modules/local/purity_adjust'
include { REPORT } from '../../../modules/local/report'
include { packageFingerprint ; stageable } from '../utils/tasks'
include { batchesOf } from './batches'

workflow EVOLUTION {
    take:
    ch_samples // channel: [ meta, variants, purity (a number, a file or []), segments (a file or []) ]
    options // map: any of model, tumour_size, death_ratio, seed, batch_size

    main:
    def code = packageFingerprint(moduleDir.resolve('../../../src/vafscope'))
    def modelFile = options.model instanceof java.nio.file.Path ? stageable(options.model) : []
    def settings = [
        model: modelFile ? null : options.model,
        'tumour-size': options.tumour_size,
        'death-ratio': options.death_ratio,
        seed: options.seed,
    ]

    ch_cohort = ch_samples
        .toSortedList { one, other -> one[0].order <=> other[0].order ?: one[0].id <=> other[0].id }
        .filter { rows -> rows }

    PURITY_ADJUST(ch_cohort.flatMap { rows -> batchesOf(rows, options.batch_size, code) })
    FEATURIZE(PURITY_ADJUST.out.adjusted)
    PREDICT(FEATURIZE.out.features, modelFile, settings)
    CLUSTER(PURITY_ADJUST.out.adjusted.join(PREDICT.out.predictions, failOnMismatch: true))

    results = CLUSTER.out.results.flatMap { meta, jsons, tables ->
        [meta.samples, jsons, tables].transpose().collect { sample, result, table -> [sample.name, result, table] }
    }
    ch_in_order = results
        .toList()
        .map { rows -> rows.collectEntries { name, result, table -> [name, [result, table]] } }
        .merge(ch_cohort) { finished, rows ->
            def ordered = rows.collect { row -> finished[row[0].id.toString()] }
            null in ordered ? [] : [[id: 'cohort', code: code]] + ordered.transpose()
        }
        .filter { cohort -> cohort }
    REPORT(ch_in_order)

    summary = REPORT.out.summary
    report = REPORT.out.report
    versions = PURITY_ADJUST.out.versions.mix(FEATURIZE.out.versions, PREDICT.out.versions, CLUSTER.out.versions, REPORT.out.versions)

    emit:
    results // channel: [ sample name, result.json, mutations.tsv.gz ]
    summary // channel: summary.tsv
    report // channel: everything that belongs in the output folder
    versions // channel: versions.yml
}
