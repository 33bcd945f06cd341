// Helpers for the modules' scripts.

// Runs a script once per list of arguments, in one process. Users' text travels as JSON, so no shell reads it.
def batchCommand(script, runs, extra) {
    def json = groovy.json.JsonOutput.toJson(runs.collect { arguments -> arguments.collect { word -> word.toString() } })
    return "printf '%s' '${json.replace("'", '\\u0027')}' > runs.json && ${script} --batch runs.json ${extra ?: ''}"
}

def versionsCommand(process, script) {
    return "printf '\"%s\":\\n    %s: %s\\n' '${process}' \$(${script} --version) > versions.yml"
}

// A list of `--name=value` for each value that is set.
def flags(values) {
    return values.findAll { _name, value -> value != null && value != [] }.collect { name, value -> "--${name}=${value}" }
}

// Nextflow hashes a task's script, but not the package that it imports or the models in that package.
def packageFingerprint(source) {
    def digest = java.security.MessageDigest.getInstance('SHA-256')
    files(source.resolve('**.{py,onnx,html,css,js}')).toSorted().each { path -> digest.update(path.bytes) }
    return digest.digest().encodeHex().toString()
}
