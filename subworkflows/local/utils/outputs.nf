// Looking after the output folder.

def listedOutputs(manifest) {
    def names = manifest.exists() ? manifest.readLines('UTF-8') : []
    return names.findAll { name -> name && !name.startsWith('/') && !('..' in name.tokenize('/')) }
}

// Publishing overwrites, so a summary or report that is not ours must not be in its way.
def refuseForeignFiles(outdir) {
    ['summary.tsv': 'sample\tpatient\tcall\treason\t', 'report.html': 'content="vafscope"'].each { name, mark ->
        def path = outdir.resolve(name)
        if (path.exists() && path.size() && !path.withInputStream { stream -> new String(stream.readNBytes(1000)) }.contains(mark)) {
            error("${path}: exists, and vafscope did not write it. Choose another --outdir.")
        }
    }
}

// Removes what an earlier run published and this one does not. Nothing else in the folder is touched.
def removeStale(outdir, earlier, report, inputs) {
    def kept = inputs.findAll { path -> path instanceof java.nio.file.Path && path.exists() }.collect { path -> path.toRealPath() }.toSet()
    earlier
        .findAll { name -> !report.resolve(name).exists() && !name.startsWith('pipeline_info/') }
        .collect { name -> outdir.resolve(name) }
        .findAll { path -> path.isFile() && !(path.toRealPath() in kept) }
        .each { path ->
            path.delete()
            [path.parent, path.parent.parent, path.parent.parent.parent].each { folder ->
                if (folder != outdir && folder?.startsWith(outdir) && !folder.list()) {
                    folder.delete()
                }
            }
        }
}

workflow WRITE_VERSIONS {
    take:
    ch_versions
    outdir

    main:
    ch_versions
        .map { versions -> versions.text }
        .unique()
        .mix(channel.of("\"Workflow\":\n    nextflow: ${nextflow.version}\n    vafscope: ${workflow.manifest.version}\n".toString()))
        .collectFile(name: 'software_versions.yml', storeDir: "${outdir}/pipeline_info", sort: true)
}
