// The modules' commands, and saying before any task starts if they cannot run.

// Runs a script once per list of arguments, in one process. Users' text travels as JSON, so no shell reads it.
def batchCommand(task, script, runs, extra, setAside = null) {
    def words = runs.collect { arguments -> arguments.collect { word -> word.toString() } }
    def json = groovy.json.JsonOutput.toJson([runs: words, set_aside: setAside])
    return "printf '%s' '${json.replace("'", '\\u0027')}' > runs.json && ${stageProgram(task, script)} --batch runs.json ${extra ?: ''}"
}

// With one run per sample. In a batch, a sample that lacks memory is listed; alone, it fails the task.
def samplesCommand(task, script, runs, extra) {
    return batchCommand(task, script, runs, extra, task.process.contains(':ALONE:') ? null : 'short_of_memory.txt')
}

def versionsCommand(task, script) {
    return "printf '\"%s\":\\n    %s: %s\\n' '${task.process}' \$(${stageProgram(task, script)} --version) > versions.yml"
}

def quoted(text) {
    return "'${text.toString().replace("'", "'\"'\"'")}'".toString()
}

def checkout() {
    return moduleDir.resolve('../../..').normalize()
}

// The command that runs one of the scripts in bin/.
def stageProgram(task, script) {
    if (task.container) {
        requireImage(task)
        return script
    }
    def launcher = "bash ${quoted(checkout().resolve('tools/run-stage'))}"
    if (task.conda) {
        return "${launcher} --python3 ${script}"
    }
    // What a site sets up on its compute nodes cannot be tried from here. There the first task gives the same message.
    if (!task.module && (!task.beforeScript || task.executor == 'local')) {
        def exports = workflow.session.configEnv.collect { name, value -> "export ${name}=\"${value}\"" }
        def steps = [task.beforeScript ?: ''] + exports + ["${launcher} ${script} --version"]
        requireOnce(steps.join('\n'), '', task.beforeScript ?: 'vafscope')
    }
    return "${launcher} ${script}"
}

// An engine would try to pull an image that was never built, and report a refused connection.
def requireImage(task) {
    def image = task.container?.toString() ?: ''
    def engine = workflow.containerEngine
    def build = "${checkout().resolve('containers/build')}"
    def target = ['train', 'sources'].find { name -> image.contains("vafscope-${name}") } ?: 'analysis'
    if (image.startsWith('/') && !file(image, glob: false).exists()) {
        error("The image ${image} does not exist. Build it, or name a --registry:\n    ${build} --sif ${target}")
    }
    if (image =~ /^([\w-]+\.)?localhost\// && engine in ['docker', 'podman'] && task.executor == 'local') {
        def remedy = "The image ${image} is not on this machine. Build it, or name a --registry:\n    ENGINE=${engine} ${build} ${target}"
        requireOnce("command -v ${engine} >/dev/null || exit 0; ${engine} image inspect ${quoted(image)} >/dev/null", remedy, image)
    }
}

// Stops the pipeline if a shell command fails, with what that printed and the `remedy`.
def requireOnce(command, remedy, subject) {
    def passed = "vafscope.checked.${subject}".toString()
    if (!System.getProperty(passed)) {
        // A site's commands expect a task's own folder, and no input.
        def folder = java.nio.file.Files.createTempDirectory('vafscope')
        def check = new ProcessBuilder(['bash', '-c', command.toString()]).directory(folder.toFile()).redirectErrorStream(true).start()
        check.outputStream.close()
        def printed = check.inputStream.text
        def status = check.waitFor()
        folder.deleteDir()
        if (status != 0) {
            error("${printed}${remedy}")
        }
        System.setProperty(passed, 'yes')
    }
}
