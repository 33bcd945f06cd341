include { fileVersion ; isLocal ; isPath ; location ; optionalFile ; shellCharacters ; stageable } from '../utils/tasks'

// A sample takes a tenth of a second, so samples share tasks. A resumed run keeps its earlier batches exactly as they
// were, so that Nextflow finds them in its cache, and puts new and changed samples in new ones.
//
// A batch has an id, its samples, its files, and in `current` the signature of each sample that it still stands for.

def batchesOf(rows, size) {
    def versions = [:]
    def samples = rows.collectEntries { row -> [row[0].id.toString(), described(row, versions)] }
    if (samples.size() < rows.size()) {
        error('Two samples have the same meta.id.')
    }
    def record = workflow.workDir.resolve("vafscope/batches-${workflow.sessionId}.json")
    def earlier = record.exists() ? fromJson(record.getText('UTF-8')).findAll { batch -> batch instanceof Map } : []
    def kept = earlier.collect { batch -> stillCurrent(batch, samples) }
    def placed = kept.collectMany { batch -> batch.current.keySet() }.toSet()
    def fresh = samples.values().findAll { sample -> !(sample.name in placed) }
    def count = Math.ceil(fresh.size() / (size ?: 200).toString().toInteger()).toInteger()
    def groups = fresh ? fresh.collate(Math.ceil(fresh.size() / count).toInteger()) : []
    def json = groovy.json.JsonOutput.toJson(kept + groups.withIndex().collect { group, index -> batchOf("batch_${kept.size() + index + 1}", group) })
    record.parent.mkdirs()
    def partial = record.resolveSibling("${record.name}.partial")
    partial.setText(json, 'UTF-8')
    partial.moveTo(record)
    // Read back, so that a new batch is the very value that a later run will find.
    return fromJson(json).findAll { batch -> batch.current }
}

def aloneBatch(row) {
    def sample = described(row, [:])
    return fromJson(groovy.json.JsonOutput.toJson(batchOf("alone_${sample.name.md5().take(8)}", [sample])))
}

// Gives [ meta, files ]. In meta.samples a file is its index in files, or its path if it does not exist.
def taskInput(batch, code) {
    return [[id: batch.id, samples: batch.samples, code: code], batch.files.collect { entry -> steadyFile(entry) }]
}

def fromJson(text) {
    return new groovy.json.JsonSlurperClassic().parseText(text)
}

// What a sample's meta says, under the names of purity-adjust's options.
def detailsOf(meta) {
    def fromSheet = meta.subMap('carried', 'notes').findAll { _name, value -> value }
    def stated = meta.subMap('patient', 'tumour', 'normal', 'group', 'time', 'ploidy', 'doublings', 'sex').findAll { _name, value -> value != null }
    def asText = stated.collectEntries { name, value -> [name, value.toString()] }
    return [sample: meta.id.toString()] + asText + (fromSheet ? ['from-sheet': groovy.json.JsonOutput.toJson(fromSheet)] : [:])
}

// `entries` remembers the files already looked at, since a whole cohort may share one.
def described(row, entries) {
    def inputs = row.drop(1).collect { input ->
        isPath(input) ? entries.computeIfAbsent(location(input)) { _key -> fileEntry(input) } : (input == [] ? null : input?.toString())
    }
    return [name: row[0].id.toString(), details: detailsOf(row[0]), inputs: inputs]
}

def fileEntry(path) {
    if (!path.isFile()) {
        return location(path)
    }
    def staged = stageable(path)
    return [location: location(staged), version: fileVersion(staged), size: staged.size(), modified: staged.lastModified()]
}

def signature(sample) {
    return groovy.json.JsonOutput.toJson(sample).md5()
}

def batchOf(id, samples) {
    def files = samples.collectMany { sample -> sample.inputs }.findAll { input -> input instanceof Map }.unique()
    def listed = samples.collect { sample ->
        def places = sample.inputs.collect { input -> input instanceof Map ? files.indexOf(input) : input }
        [name: sample.name, details: sample.details, variants: places[0], purity: places[1], segments: places[2], structural: places[3]]
    }
    return [id: id, samples: listed, files: files, current: samples.collectEntries { sample -> [sample.name, signature(sample)] }]
}

// A batch is given up once most of it is out of date, since a new setting would make it run in full.
def stillCurrent(batch, samples) {
    def current = batch.current.findAll { name, earlier -> samples[name] && signature(samples[name]) == earlier }
    def usable = 2 * current.size() >= batch.samples.size() && batch.files.every { entry -> canStandIn(entry) || isUnchanged(entry) }
    return current && usable ? batch + [current: current] : [id: batch.id, samples: [], files: [], current: [:]]
}

def canStandIn(entry) {
    return isLocal(workflow.workDir) && isLocal(optionalFile(entry.location))
}

def isUnchanged(entry) {
    def path = optionalFile(entry.location)
    return path.isFile() && fileVersion(path) == entry.version
}

// Nextflow knows a file by its path, size and date. A batch gets a link to each, and when the file changes or goes, an
// empty stand-in of the same size and date. No result is taken from a sample whose file that is.
def steadyFile(entry) {
    def path = optionalFile(entry.location)
    if (!canStandIn(entry)) {
        return path
    }
    def link = workflow.workDir.resolve("vafscope/links/${entry.version}/${path.name.replaceAll(shellCharacters(), '_')}")
    def unchanged = isUnchanged(entry)
    if (!unchanged || !link.isLink()) {
        link.parent.mkdirs()
        java.nio.file.Files.deleteIfExists(link)
        if (unchanged) {
            java.nio.file.Files.createSymbolicLink(link, path)
        }
        else {
            new java.io.RandomAccessFile(link.toFile(), 'rw').withCloseable { standIn -> standIn.setLength(entry.size) }
            link.toFile().setLastModified(entry.modified)
        }
    }
    return link
}
