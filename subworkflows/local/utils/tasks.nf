// Helpers for the modules' arguments and files.

// A list of `--name=value` for each value that is set.
def flags(values) {
    def given = values.findAll { _name, value -> value != null && value != [] && value != false }
    return given.collect { name, value -> value instanceof Boolean ? "--${name}" : "--${name}=${value}" }
}

// A name that sorts in the order of a batch's samples.
def sampleStem(prefix, index) {
    return "${prefix}.${index.toString().padLeft(6, '0')}"
}

// In a batch's meta, a file is its index among the staged inputs. Anything else stands for itself.
def stagedPath(place, inputs) {
    return place instanceof Integer ? inputs[place] : place
}

def optionalFile(name) {
    return name ? file(name.toString(), glob: false) : []
}

// Nextflow hashes a task's script, but not the package that it imports or the models in that package.
def packageFingerprint() {
    def digest = java.security.MessageDigest.getInstance('SHA-256')
    def source = moduleDir.resolve('../../../src/vafscope').normalize()
    def paths = []
    if (source.exists()) {
        source.eachFileRecurse { path -> paths.addAll(path.name =~ /\.(py|onnx|npz|html|css|js)$/ ? [path] : []) }
    }
    paths.toSorted().each { path -> digest.update(path.bytes) }
    return digest.digest().encodeHex().toString()
}

def shellCharacters() {
    return '[^\\p{L}\\p{N}/._+@%,=() -]'
}

def isPath(value) {
    return value instanceof java.nio.file.Path
}

def isLocal(path) {
    return path.scheme == 'file'
}

// A remote path's own text lacks its scheme and host.
def location(path) {
    return isLocal(path) ? path.toString() : path.toUriString()
}

def realPath(path) {
    return isLocal(path) ? path.toFile().canonicalPath : path.toUriString()
}

// Changes whenever Nextflow's cache would take the file for another.
def fileVersion(path) {
    return "${location(path)}:${path.size()}:${path.lastModified()}".md5()
}

// Nextflow's staging lets the shell expand some characters of a path, so such a file is staged from a copy.
def stageable(path) {
    def unsafe = shellCharacters()
    if (!isPath(path) || !((isLocal(path) ? realPath(path) : path.name) =~ unsafe) || !path.exists()) {
        return path
    }
    def copy = workflow.workDir.resolve("vafscope/inputs/${fileVersion(path)}/${path.name.replaceAll(unsafe, '_')}")
    if (!copy.exists() || copy.size() != path.size()) {
        copy.parent.mkdirs()
        optionalFile(realPath(path)).copyTo(copy)
    }
    return copy
}

// The files beside one that have its name and one of these endings, after or in place of its own.
def companions(path, endings) {
    def names = endings.collectMany { ending -> ["${path.name}.${ending}", "${path.baseName}.${ending}"] }
    return names.collect { name -> path.resolveSibling(name.toString()) }.findAll { sibling -> sibling.isFile() }
}

def withIndexes(fasta) {
    return fasta ? ([fasta] + companions(fasta, ['fai', 'gzi'])).collect { path -> stageable(path) } : []
}
