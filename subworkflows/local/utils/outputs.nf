// What only the pipeline itself can do for the output folder. The rules for what it may replace are `publish`'s.

include { isLocal ; isPath ; location ; realPath } from './tasks'

// Holds the lock that `vafscope run` takes too, until the returned channel is closed or the pipeline dies.
def lockFolder(lock) {
    if (!isLocal(lock)) {
        error("${lock.parent.toUriString()}: --outdir must be on a file system that the tasks share. Copy the results from there.")
    }
    lock.parent.mkdirs()
    def handle = new java.io.RandomAccessFile(lock.toFile(), 'rw').channel
    def held = true
    try {
        held = handle.tryLock() != null
    }
    catch (failure) {
        log.warn("${lock.parent} cannot be locked (${failure.message}), so start no other run in it.")
    }
    if (!held) {
        error("${lock.parent}: another run is writing here. Wait, or choose another --outdir.")
    }
    return handle
}

// A task in a container sees only its own files, so it is told which of the others exist, and where they really are.
def runPlan(rows, otherInputs, settings) {
    def samples = rows.collect { row ->
        def read = row[1..(settings.filtered ? 4 : 3)].findAll { value -> isPath(value) }
        [name: row[0].id, patient: row[0].patient, missing: read.findResult { path -> path.isFile() ? null : location(path) }]
    }
    def inputs = (rows.collectMany { row -> row.drop(1) + [row[0].bam, row[0].targets] } + otherInputs).findAll { value -> isPath(value) }.toSet().collect { path -> realPath(path) }
    return groovy.json.JsonOutput.toJson(settings + [samples: samples, inputs: inputs])
}
