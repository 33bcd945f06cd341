include { PATIENT } from '../../../modules/local/patient'
include { REPORT } from '../../../modules/local/report'
include { packageFingerprint ; stageable ; withIndexes } from '../utils/tasks'
include { aloneBatch ; batchesOf ; taskInput } from './batches'
include { patientsOf } from './patients'
include { STAGES ; STAGES as ALONE } from './stages'

workflow EVOLUTION {
    take:
    ch_samples // channel: [ meta, variants, purity, segments, structural calls ]; see meta.yml
    ch_filters // value channel or list: filter models, as files or shipped names. With none, nothing is filtered
    options // map: any of filter_overrule, accept_filter, columns, autosomes, fixed_purity, model, tumour_size, death_ratio, seed, clustering, fasta, genes, signatures, group_by, figures, batch_size

    main:
    def code = packageFingerprint()
    ch_models = ch_filters instanceof List ? channel.value(ch_filters) : ch_filters
    ch_cohort = ch_samples.toSortedList { one, other -> one[0].order <=> other[0].order ?: one[0].id <=> other[0].id }

    ch_batches = ch_cohort.flatMap { rows -> batchesOf(rows, options.batch_size) }
    // A kept batch may also hold samples that have since changed or gone.
    ch_current = ch_batches.flatMap { batch -> batch.current.keySet().collect { name -> [batch.id, name, true] } }
    STAGES(ch_batches.map { batch -> taskInput(batch, code) }, ch_models, options)
    ch_again = STAGES.out.short_of_memory
        .join(ch_current, by: [0, 1])
        .map { _id, name, _current -> name }
        .join(ch_cohort.flatMap { rows -> rows.collect { row -> [row[0].id.toString(), row] } })
    ALONE(ch_again.map { _name, row -> taskInput(aloneBatch(row), code) }, ch_models, options)

    // Where a sample finished alone, that takes the place of its batch's record of failure.
    ch_results = STAGES.out.results
        .join(ch_current, by: [0, 1])
        .map { row -> [row[1], row.drop(1)] }
        .join(ALONE.out.results.map { row -> [row[1], row.drop(1)] }, remainder: true)
        .map { _name, inBatch, alone -> alone ?: inBatch }
    ch_finished = ch_results
        .toList()
        .map { rows -> rows.collectEntries { row -> [row[0], row.drop(1)] } }
        .combine(ch_cohort.map { rows -> [rows] })
    def genes = options.genes ? stageable(options.genes) : []
    def signatures = options.signatures ? stageable(options.signatures) : []
    def reference = withIndexes(options.fasta)
    PATIENT(ch_finished.flatMap { finished, rows -> patientsOf(rows, finished, code) }, reference, genes, signatures, [figures: options.figures])

    ch_in_order = ch_finished
        .map { finished, rows ->
            def ordered = rows.collect { row -> finished[row[0].id.toString()] }
            !ordered || null in ordered ? [] : [[id: 'cohort', code: code]] + ordered.transpose().collect { paths -> paths - null }
        }
        .filter { cohort -> cohort }
    ch_patients = PATIENT.out.folder.toSortedList { one, other -> one[0].id <=> other[0].id }.map { rows -> rows.collect { row -> row[1] } }
    REPORT(ch_in_order, ch_patients, reference, genes, signatures, [figures: options.figures, 'group-by': options.group_by])

    results = ch_results.map { row -> row.take(4) }
    summary = REPORT.out.summary
    manifest = REPORT.out.manifest
    folder = REPORT.out.folder
    report = REPORT.out.report
    versions = STAGES.out.versions.mix(PATIENT.out.versions, REPORT.out.versions)

    emit:
    results // channel: [ sample name, result.json, mutations.tsv.gz, folder of filtered calls or null ]
    summary // channel: summary.tsv
    manifest // channel: the list of the report's files
    folder // channel: the whole output folder
    report // channel: every file that belongs in the output folder
    versions // channel: versions.yml
}
