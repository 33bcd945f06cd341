include { CLUSTER } from '../../../modules/local/cluster'
include { FEATURIZE } from '../../../modules/local/featurize'
include { PREDICT } from '../../../modules/local/predict'
include { PURITY_ADJUST } from '../../../modules/local/purity_adjust'
include { TLSUB_FILTER } from '../../../modules/local/tlsub_filter'
include { isPath ; stageable ; withIndexes } from '../utils/tasks'

// The stages that each sample passes by itself.
workflow STAGES {
    take:
    ch_batches // channel: [ meta, files ], from batches.nf
    ch_models // value channel: the list of filter models
    options // map: as for EVOLUTION

    main:
    def reading = ['accept-filter': options.accept_filter, columns: options.columns, autosomes: options.autosomes, 'fixed-purity': options.fixed_purity.toString().toBoolean()]
    def prediction = [model: isPath(options.model) ? null : options.model, 'tumour-size': options.tumour_size, 'death-ratio': options.death_ratio, seed: options.seed]
    ch_inputs = ch_batches
        .combine(ch_models.map { models -> !models.isEmpty() })
        .branch { meta, inputs, filtering ->
            raw: filtering
            return [meta, inputs]
            ready: true
            return [meta, inputs, []]
        }
    TLSUB_FILTER(
        ch_inputs.raw,
        ch_models.map { models -> models.findAll { model -> isPath(model) }.collect { model -> stageable(model) } },
        ch_models.map { models -> models.findAll { model -> !isPath(model) } },
        [overrule: options.filter_overrule],
    )
    PURITY_ADJUST(ch_inputs.ready.mix(ch_inputs.raw.join(TLSUB_FILTER.out.filtered)), withIndexes(options.fasta), reading)
    FEATURIZE(PURITY_ADJUST.out.adjusted, prediction.subMap('model'))
    PREDICT(FEATURIZE.out.features, isPath(options.model) ? stageable(options.model) : [], prediction)
    CLUSTER(PURITY_ADJUST.out.adjusted.join(PREDICT.out.predictions), [clustering: options.clustering])

    results = CLUSTER.out.results
        .join(CLUSTER.out.packed)
        .join(TLSUB_FILTER.out.filtered, remainder: true)
        .filter { batch -> batch[1] != null }
        .flatMap { meta, jsons, tables, packed, filtered ->
            meta.samples.withIndex().collect { sample, index -> [meta.id, sample.name, jsons[index], tables[index], filtered?.get(index), packed[index]] }
        }
    short_of_memory = TLSUB_FILTER.out.short_of_memory
        .mix(PURITY_ADJUST.out.short_of_memory, FEATURIZE.out.short_of_memory, PREDICT.out.short_of_memory, CLUSTER.out.short_of_memory)
        .flatMap { meta, listing -> listing.readLines().collect { place -> [meta.id, meta.samples[place.toInteger()].name] } }
        .unique()
    versions = PURITY_ADJUST.out.versions.mix(TLSUB_FILTER.out.versions, FEATURIZE.out.versions, PREDICT.out.versions, CLUSTER.out.versions)

    emit:
    results // channel: [ batch's id, sample name, result.json, mutations.tsv.gz, folder of filtered calls or null, arrays ]
    short_of_memory // channel: [ batch's id, sample name ]
    versions // channel: versions.yml
}
