#!/usr/bin/env nextflow

include { VAFSCOPE } from './workflows/vafscope'
include { helpText ; parameterFaults } from './subworkflows/local/utils/parameters'

workflow {
    def schema = file("${projectDir}/nextflow_schema.json")
    if (params.help.toString().toBoolean()) {
        log.info(helpText(schema))
    }
    else {
        def faults = parameterFaults(params, schema)
        if (faults) {
            error("Please correct the parameters (see --help):\n  ${faults.join('\n  ')}")
        }
        VAFSCOPE(params)
    }
}
