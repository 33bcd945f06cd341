workflow LIST_VERSIONS {
    take:
    ch_versions

    main:
    entries = ch_versions
        .map { versions -> versions.text }
        .unique()
        .mix(channel.of("\"Workflow\":\n    nextflow: ${nextflow.version}\n    vafscope: ${workflow.manifest.version}\n".toString()))

    emit:
    entries
}

workflow WRITE_VERSIONS {
    take:
    ch_versions
    outdir

    main:
    LIST_VERSIONS(ch_versions).collectFile(name: 'software_versions.yml', storeDir: "${outdir}/pipeline_info", sort: true)
}
