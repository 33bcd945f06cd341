include { CHECK_SHEET } from '../modules/local/check_sheet'
include { CHECK_SOURCES } from '../modules/local/check_sources'
include { CLAIM_FOLDER } from '../modules/local/claim_folder'
include { FLAG_FAILURES } from '../modules/local/flag_failures'
include { PUBLISH } from '../modules/local/publish'
include { TRAIN_FILTER } from '../modules/local/train_filter'
include { EVOLUTION } from '../subworkflows/local/evolution'
include { lockFolder ; runPlan } from '../subworkflows/local/utils/outputs'
include { location ; optionalFile ; packageFingerprint ; realPath ; shellCharacters ; stageable } from '../subworkflows/local/utils/tasks'
include { LIST_VERSIONS } from '../subworkflows/local/utils/versions'

def sheetInput(name, more) {
    def sheet = optionalFile(name)
    return [[id: 'sheet', folder: location(sheet.parent), code: packageFingerprint()] + more, stageable(sheet)]
}

def shippedOrFile(name, suffix) {
    def shipped = moduleDir.resolve("../src/vafscope/models/${name.toString().toLowerCase()}.${suffix}").exists()
    if (!shipped && !optionalFile(name).exists()) {
        error("${name}: neither a shipped model nor a file.")
    }
    return shipped ? name.toString().toLowerCase() : optionalFile(name)
}

def parsed(json) {
    return new groovy.json.JsonSlurper().parseText(json.getText('UTF-8'))
}

def sampleRow(row, index, options) {
    // check-sheet knew the files that parameters name only by their staged paths.
    def fileIn = { column -> optionalFile(row.given_as[column] ? options[row.given_as[column]] : row[column]) }
    def meta = [id: row.sample, order: index] + row.subMap('patient', 'tumour', 'normal', 'group', 'time', 'ploidy', 'doublings', 'sex', 'notes')
    return [meta + [carried: row.carried, bam: fileIn.call('bam'), targets: fileIn.call('targets')], fileIn.call('vcf'), row.purity ?: fileIn.call('purity_file'), fileIn.call('segments'), fileIn.call('sv_vcf')]
}

def sourceFiles(json) {
    return parsed(json).collectMany { row -> [row.vcf, row.truth, row.reference] }.findAll { name -> name }.unique()
}

def sourceInputs(meta, json) {
    def rows = parsed(json)
    def names = sourceFiles(json)
    names.findAll { name -> !optionalFile(name).exists() }.each { name -> error("${name}: no such file. Check the sheet of sources.") }
    def sources = rows.collect { row ->
        [vcf: names.indexOf(row.vcf), truth: names.indexOf(row.truth), tumour: row.tumour, reference: row.reference ? names.indexOf(row.reference) : null]
    }
    return [[id: 'filter', sources: sources, code: meta.code], names.collect { name -> stageable(optionalFile(name)) }]
}

workflow ANALYSE {
    take:
    options // map: the pipeline's parameters

    main:
    def model = shippedOrFile(options.model, 'onnx')
    def filters = options.filter_model ? options.filter_model.toString().tokenize(',').collect { name -> shippedOrFile(name, 'npz') } : []
    def lock = optionalFile(options.outdir).resolve('.vafscope.lock')
    def held = lockFolder(lock)
    // Staging the lock makes a container mount the folder.
    def folder = [realPath(lock.parent), realPath(lock) =~ shellCharacters() ? [] : lock]

    def tables = [options.purity_table, options.segments].collect { name -> stageable(optionalFile(name)) }
    CHECK_SHEET(sheetInput(options.input, [columns: options.columns, group_by: options.group_by]) + tables)
    CHECK_SHEET.out.notes.subscribe { notes -> notes.readLines('UTF-8').each { line -> log.info(line) } }
    ch_rows = CHECK_SHEET.out.samples.map { _meta, json -> parsed(json).withIndex().collect { row, index -> sampleRow(row, index, options) } }
    CHECK_SOURCES(channel.fromList(options.filter_sources ? [sheetInput(options.filter_sources, [:])] : []))

    def named = ['input', 'purity_table', 'segments', 'genes', 'fasta', 'signatures', 'filter_sources'].collect { name -> optionalFile(options[name]) }
    def settings = [
        figures: options.figures?.toString()?.tokenize(',') ?: [],
        filtered: filters || options.filter_sources,
        overwrite: options.overwrite.toString().toBoolean(),
    ]
    ch_sources = CHECK_SOURCES.out.sources.flatMap { _meta, json -> sourceFiles(json).collect { name -> optionalFile(name) } }.toList()
    ch_plan = ch_rows
        .map { rows -> [rows] }
        .combine(ch_sources.map { sources -> [sources] })
        .map { rows, sources -> runPlan(rows, named + filters + sources + [model], settings) }
        .collectFile(name: 'plan.json', cache: false)
    CLAIM_FOLDER(ch_plan, folder)

    ch_claimed = CLAIM_FOLDER.out.claimed
    ch_labelled = CHECK_SOURCES.out.sources.combine(ch_claimed).map { meta, json, _claimed -> sourceInputs(meta, json) }
    TRAIN_FILTER(ch_labelled, [method: options.filter_method, seed: options.seed])
    ch_filters = options.filter_sources ? TRAIN_FILTER.out.model.map { trained -> [trained] + filters }.first() : channel.value(filters)
    ch_samples = ch_rows.map { rows -> [rows] }.combine(ch_claimed).flatMap { rows, _claimed -> rows }
    def passedOn = ['filter_overrule', 'accept_filter', 'columns', 'autosomes', 'fixed_purity', 'tumour_size', 'death_ratio', 'seed', 'clustering', 'group_by', 'figures', 'batch_size'].collectEntries { name -> [name, options[name]] }
    EVOLUTION(ch_samples, ch_filters, passedOn + [model: model, fasta: optionalFile(options.fasta), signatures: optionalFile(options.signatures), genes: optionalFile(options.genes)])

    ch_versions = LIST_VERSIONS(CHECK_SHEET.out.versions.mix(TRAIN_FILTER.out.versions, EVOLUTION.out.versions))
    PUBLISH(EVOLUTION.out.folder, ch_versions.collectFile(name: 'versions.yml', sort: true), ch_plan, folder)
    ch_failures = PUBLISH.out.failures.map { failures ->
        lock.delete()
        held.close()
        def lines = failures.readLines('UTF-8')
        lines.each { line -> log.error(line - 'Error: ') }
        lines
    }
    FLAG_FAILURES(ch_failures.filter { lines -> lines })
}
