#!/usr/bin/env nextflow

include { helpText ; parameterFaults } from './subworkflows/local/utils/parameters'
include { ANALYSE } from './workflows/analyse'
include { MAKE_SOURCES } from './workflows/make_sources'
include { TRAIN_MODEL } from './workflows/train'

workflow {
    def schema = file("${projectDir}/nextflow_schema.json")
    def required = [analyse: ['input'], make_sources: ['fasta']][params.workflow] ?: []
    def faults = parameterFaults(params, schema, required)
    if (params.help.toString().toBoolean()) {
        log.info(helpText(schema))
    }
    else if (faults) {
        error("Please correct the parameters (see --help):\n  ${faults.join('\n  ')}")
    }
    else if (params.workflow == 'train') {
        TRAIN_MODEL(params)
    }
    else if (params.workflow == 'make_sources') {
        MAKE_SOURCES(params)
    }
    else {
        ANALYSE(params)
    }
}
