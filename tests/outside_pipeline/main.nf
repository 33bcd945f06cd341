// Another institution's pipeline, with neither our bin/ nor our config.
include { EVOLUTION } from '../../subworkflows/local/evolution'

workflow {
    ch_samples = channel
        .of(['neutral', 0.85], ['one_subclone', 0.8])
        .map { name, purity -> [[id: name], file("${params.data}/${name}.vcf.gz"), purity, [], []] }
    EVOLUTION(ch_samples, [], [:])
    EVOLUTION.out.summary.collectFile(storeDir: params.outdir)
}
