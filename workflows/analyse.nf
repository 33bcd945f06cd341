include { CHECK_SHEET } from '../modules/local/check_sheet'
include { CHECK_SOURCES } from '../modules/local/check_sources'
include { FLAG_FAILURES } from '../modules/local/flag_failures'
include { TRAIN_FILTER } from '../modules/local/train_filter'
include { EVOLUTION } from '../subworkflows/local/evolution'
include { listedOutputs ; refuseForeignFiles ; removeStale ; WRITE_VERSIONS } from '../subworkflows/local/utils/outputs'
include { optionalFile ; packageFingerprint ; stageable } from '../subworkflows/local/utils/tasks'

def sheetInput(name) {
    def sheet = optionalFile(name)
    return [[id: 'sheet', folder: sheet.parent.toString(), code: packageFingerprint()], stageable(sheet)]
}

def shippedOrFile(name, suffix) {
    def shipped = moduleDir.resolve("../src/vafscope/models/${name.toString().toLowerCase()}.${suffix}").exists()
    if (!shipped && !optionalFile(name).exists()) {
        error("${name}: neither a shipped model nor a file.")
    }
    return shipped ? name.toString().toLowerCase() : optionalFile(name)
}

def sourceInputs(meta, json) {
    def rows = new groovy.json.JsonSlurper().parseText(json.text)
    def names = rows.collectMany { row -> [row.vcf, row.truth, row.reference] }.findAll { name -> name }.unique()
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
    def outdir = optionalFile(options.outdir)
    refuseForeignFiles(outdir)
    def earlier = listedOutputs(outdir.resolve('pipeline_info/outputs.txt'))
    def model = shippedOrFile(options.model, 'onnx')
    def filters = options.filter_model ? options.filter_model.toString().tokenize(',').collect { name -> shippedOrFile(name, 'npz') } : []

    CHECK_SHEET(sheetInput(options.input) + [stageable(optionalFile(options.purity_table))])
    ch_samples = CHECK_SHEET.out.samples.flatMap { _meta, json ->
        // A folder with a summary is complete, so the old one goes as soon as the work starts.
        outdir.resolve('summary.tsv').delete()
        new groovy.json.JsonSlurper()
            .parseText(json.text)
            .withIndex()
            .collect { row, index ->
                def sample = [id: row.sample, patient: row.patient, tumour: row.tumour, order: index]
                [sample, optionalFile(row.vcf), row.purity ?: optionalFile(row.purity_file), optionalFile(row.segments), optionalFile(row.sv_vcf)]
            }
    }

    CHECK_SOURCES(channel.fromList(options.filter_sources ? [sheetInput(options.filter_sources)] : []))
    TRAIN_FILTER(CHECK_SOURCES.out.sources.map { meta, json -> sourceInputs(meta, json) }, [method: options.filter_method, seed: options.seed])
    ch_filters = options.filter_sources ? TRAIN_FILTER.out.model.map { trained -> [trained] + filters }.first() : channel.value(filters)

    def passedOn = ['tumour_size', 'death_ratio', 'seed', 'clustering', 'figures', 'batch_size'].collectEntries { name -> [name, options[name]] }
    EVOLUTION(ch_samples, ch_filters, passedOn + [model: model, genes: optionalFile(options.genes)])

    EVOLUTION.out.manifest
        .combine(ch_samples.toList().map { rows -> [rows.collectMany { row -> row.drop(1) }] })
        .subscribe { manifest, inputs -> removeStale(outdir, earlier, manifest.parent.parent, inputs) }

    ch_failures = EVOLUTION.out.summary
        .map { summary -> summary.readLines('UTF-8').collect { line -> line.split('\t') }.findAll { row -> row[2] == 'failed' } }
        .filter { rows -> rows }
        .map { rows ->
            rows.each { row -> log.error("Sample '${row[0]}' failed: ${row[3]}") }
            rows.size()
        }
    FLAG_FAILURES(ch_failures)
    WRITE_VERSIONS(CHECK_SHEET.out.versions.mix(TRAIN_FILTER.out.versions, EVOLUTION.out.versions), outdir)
}
