// Help and validation from nextflow_schema.json. The nf-schema plugin would need a download.

def schemaGroups(schema) {
    return new groovy.json.JsonSlurper().parseText(schema.text)['$defs'].values()
}

def helpText(schema) {
    def groups = schemaGroups(schema).collect { group ->
        def rows = group['properties'].collect { name, rule ->
            def choices = rule['enum'] ? " One of: ${rule['enum'].join(', ')}." : ''
            def fallback = rule.containsKey('default') ? " [default: ${rule['default']}]" : ''
            "  --${name.padRight(18)} ${rule.description}${choices}${fallback}"
        }
        "${group.title}\n${rows.join('\n')}"
    }
    return "Usage: nextflow run . --input SHEET --outdir DIR [-profile PROFILE]\n\n${groups.join('\n\n')}\n"
}

def valueFault(value, rule) {
    def text = value.toString()
    if (rule.type == 'boolean') {
        return text in ['true', 'false'] ? null : 'must be true or false'
    }
    // From Nextflow 26.04 a bare option is the text 'true', and no longer a Boolean.
    if (value instanceof Boolean || text == 'true') {
        return 'needs a value'
    }
    if (rule['enum'] && !(text in rule['enum'])) {
        return "must be one of: ${rule['enum'].join(', ')}"
    }
    if (rule.exists && !file(text, glob: false).exists()) {
        return "names a file that does not exist: ${text}"
    }
    if (rule.type == 'string') {
        return !rule.pattern || text.matches(rule.pattern) ? null : "is not valid: ${rule.description}"
    }
    if (rule.type == 'integer' ? !text.isLong() : !text.isBigDecimal()) {
        return "must be ${rule.type == 'integer' ? 'a whole number' : 'a number'}, not '${text}'"
    }
    if (rule.minimum != null && text.toBigDecimal() < rule.minimum) {
        return "must be at least ${rule.minimum}"
    }
    return rule.maximum != null && text.toBigDecimal() > rule.maximum ? "must be at most ${rule.maximum}" : null
}

def parameterFaults(given, schema, required) {
    def rules = schemaGroups(schema).collectEntries { group -> group['properties'] }
    def faults = required.findAll { name -> given[name] == null }.collect { name -> "--${name} is required" }
    given.each { name, value ->
        def plain = name.replaceAll('([a-z])-?([A-Z])', '$1_$2').replace('-', '_').toLowerCase()
        if (rules.containsKey(name)) {
            def fault = value == null ? null : valueFault(value, rules[name])
            faults.addAll(fault ? ["--${name} ${fault}"] : [])
        }
        else if (rules.containsKey(plain)) {
            faults.add("--${name} is spelt --${plain} here")
        }
        else {
            // Site configs define parameters of their own.
            log.warn("--${name} is not a parameter of vafscope, and has no effect.")
        }
    }
    return faults
}
