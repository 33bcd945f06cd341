include { SELECT_MODEL } from '../modules/local/select_model'
include { SIMULATE } from '../modules/local/simulate'
include { TRAIN } from '../modules/local/train'
include { WRITE_VERSIONS } from '../subworkflows/local/utils/versions'
include { packageFingerprint } from '../subworkflows/local/utils/tasks'

workflow TRAIN_MODEL {
    take:
    options // map: the pipeline's parameters

    main:
    def code = packageFingerprint()
    def tumours = options.tumours.toString().toLong()
    def size = options.shard_size.toString().toLong()
    def seed = options.seed.toString().toLong()
    def trials = options.recipe == 'tume' ? options.search.toString().toInteger() : 1

    def shards = (0..<Math.ceil(tumours / size).toInteger()).collect { index ->
        [
            id: "shard${index.toString().padLeft(5, '0')}".toString(),
            recipe: options.recipe,
            tumours: Math.min(size, tumours - index * size),
            // Apart from the run's own seed, which draws the validation tumours.
            seed: (seed * 100003 + index + 1) % 4294967296,
            code: code,
        ]
    }
    SIMULATE(channel.fromList(shards))

    ch_trials = SIMULATE.out.set
        .map { _meta, shard -> shard }
        .toSortedList { one, other -> one.name <=> other.name }
        .filter { sets -> sets.size() == shards.size() }
        .flatMap { sets ->
            (0..<trials).collect { trial ->
                def settings = [recipe: options.recipe, tumours: tumours, epochs: options.epochs, seed: seed, trial: trials > 1 ? trial : null]
                [[id: trials > 1 ? "trial${trial}".toString() : 'model', settings: settings, code: code], sets]
            }
        }
    TRAIN(ch_trials)

    ch_finished = TRAIN.out.model
        .map { _meta, model, _calibration -> model }
        .toSortedList { one, other -> one.name <=> other.name }
        .filter { models -> trials > 1 && models.size() == trials }
    SELECT_MODEL(ch_finished.map { models -> [[id: 'model', code: code], models] })
    WRITE_VERSIONS(SIMULATE.out.versions.mix(TRAIN.out.versions, SELECT_MODEL.out.versions), options.outdir)
}
