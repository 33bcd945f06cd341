include { ALIGN_FRAGMENTS } from '../modules/local/align_fragments'
include { DELLY_CALL } from '../modules/local/delly_call'
include { FREEBAYES_CALL } from '../modules/local/freebayes_call'
include { LABEL } from '../modules/local/label'
include { PLANT_VARIANTS } from '../modules/local/plant_variants'
include { WRITE_VERSIONS } from '../subworkflows/local/utils/versions'
include { optionalFile ; packageFingerprint ; stageable } from '../subworkflows/local/utils/tasks'

workflow MAKE_SOURCES {
    take:
    options // map: the pipeline's parameters

    main:
    def coverage = options.coverage.toString().toInteger()
    def shared = [bases: options.bases, seed: options.seed, code: packageFingerprint()]
    def tumours = options.proportions.toString().tokenize(',').collect { text -> text.toBigDecimal().stripTrailingZeros() }.unique()
    def libraries = tumours.collect { share -> shared + [id: "p${share}".toString(), proportion: share, coverage: coverage] }
    libraries.add(shared + [id: 'normal', proportion: 0, coverage: coverage * 0.3])

    def fasta = stageable(optionalFile(options.fasta))
    PLANT_VARIANTS(channel.fromList(libraries).map { meta -> [meta, fasta] })
    ALIGN_FRAGMENTS(PLANT_VARIANTS.out.library)

    ch_normal = ALIGN_FRAGMENTS.out.bam.filter { row -> !row[0].proportion }.map { row -> row.drop(2) }
    ch_pairs = ALIGN_FRAGMENTS.out.bam.filter { row -> row[0].proportion }.combine(ch_normal)
    DELLY_CALL(ch_pairs)
    FREEBAYES_CALL(ch_pairs)

    ch_small = FREEBAYES_CALL.out.vcf.join(PLANT_VARIANTS.out.truth).map { meta, vcf, small, _structural -> [meta, vcf, small] }
    ch_structural = DELLY_CALL.out.vcf.join(PLANT_VARIANTS.out.truth).map { meta, vcf, _small, structural -> [meta, vcf, structural] }
    ch_sources = ch_small.mix(ch_structural)
    LABEL(ch_sources)

    ch_sources
        .map { meta, vcf, truth -> "${meta.id}/${vcf.name},${meta.id}/${truth.name},${meta.proportion}".toString() }
        .collectFile(name: 'sources.csv', storeDir: options.outdir.toString(), seed: 'vcf,truth,proportion', newLine: true, sort: true)
    WRITE_VERSIONS(PLANT_VARIANTS.out.versions.mix(ALIGN_FRAGMENTS.out.versions, DELLY_CALL.out.versions, FREEBAYES_CALL.out.versions), options.outdir)
}
