include { CHECK_SHEET } from '../modules/local/check_sheet'
include { FLAG_FAILURES } from '../modules/local/flag_failures'
include { EVOLUTION } from '../subworkflows/local/evolution'
include { packageFingerprint ; stageable } from '../subworkflows/local/utils/tasks'

def optionalFile(name) {
    return name ? file(name.toString(), glob: false) : []
}

workflow VAFSCOPE {
    take:
    options // map: the pipeline's parameters

    main:
    def sheet = optionalFile(options.input)
    def meta = [id: sheet.name, folder: sheet.parent.toString(), code: packageFingerprint(moduleDir.resolve('../src/vafscope'))]
    CHECK_SHEET([meta, stageable(sheet), stageable(optionalFile(options.purity_table))])

    ch_samples = CHECK_SHEET.out.samples.flatMap { _meta, json ->
        new groovy.json.JsonSlurper()
            .parseText(json.text)
            .withIndex()
            .collect { row, index ->
                def sample = [id: row.sample, patient: row.patient, tumour: row.tumour, order: index]
                [sample, optionalFile(row.vcf), row.purity ?: optionalFile(row.purity_file), optionalFile(row.segments)]
            }
    }

    def shipped = options.model.toString() in ['default', 'tume']
    EVOLUTION(
        ch_samples,
        [
            model: shipped ? options.model : optionalFile(options.model),
            tumour_size: options.tumour_size,
            death_ratio: options.death_ratio,
            seed: options.seed,
            batch_size: options.batch_size,
        ],
    )

    ch_failures = EVOLUTION.out.summary
        .map { summary -> summary.readLines('UTF-8').collect { line -> line.split('\t') }.findAll { row -> row[2] == 'failed' } }
        .filter { rows -> rows }
        .map { rows ->
            rows.each { row -> log.error("Sample '${row[0]}' failed: ${row[3]}") }
            rows.size()
        }
    FLAG_FAILURES(ch_failures)

    CHECK_SHEET.out.versions
        .mix(EVOLUTION.out.versions)
        .map { versions -> versions.text }
        .unique()
        .mix(channel.of("\"Workflow\":\n    nextflow: ${nextflow.version}\n    vafscope: ${workflow.manifest.version}\n".toString()))
        .collectFile(name: 'software_versions.yml', storeDir: "${options.outdir}/pipeline_info", sort: true)
}
