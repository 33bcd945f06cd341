// With workflow.failOnIgnore, this makes the run exit 1 once every output has been published.
process FLAG_FAILURES {
    executor 'local'
    errorStrategy 'ignore'

    input:
    val count

    exec:
    error("${count} samples failed. summary.tsv gives the causes.")
}
