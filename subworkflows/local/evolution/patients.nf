include { companions ; location ; stageable } from '../utils/tasks'

// Gives [ meta, results, tables, reads, indexes, targets ] for each patient with several biopsies.
// `finished` has each sample's result and table by its name.
def patientsOf(rows, finished, code) {
    def metas = rows.collect { row -> row[0] }.findAll { meta -> meta.patient && finished[meta.id.toString()] }
    return metas
        .groupBy { meta -> meta.patient.toString() }
        .findAll { _patient, biopsies -> biopsies.size() > 1 }
        .collect { patient, biopsies ->
            def withReads = biopsies.findAll { meta -> meta.bam }
            def indexOf = { bam -> companions(bam, ['bai', 'csi', 'crai']).find() }
            // One that lacks its index is not staged, and the stage then names the fault.
            def reads = withReads.collect { meta -> meta.bam }.unique().findAll { bam -> bam.isFile() && indexOf.call(bam) }
            def bams = withReads.collectEntries { meta -> [meta.id.toString(), meta.bam in reads ? reads.indexOf(meta.bam) : location(meta.bam)] }
            def withTargets = biopsies.findAll { meta -> meta.targets }
            def beds = withTargets.collect { meta -> meta.targets }.unique().findAll { bed -> bed.isFile() }
            def targets = withTargets.collectEntries { meta -> [meta.id.toString(), meta.targets in beds ? beds.indexOf(meta.targets) : location(meta.targets)] }
            def files = biopsies.collect { meta -> finished[meta.id.toString()] }
            [
                [id: "patient_${patient.md5().take(8)}".toString(), bams: bams, targets: targets, code: code],
                files.collect { each -> each[0] },
                files.collect { each -> each[1] },
                reads.collect { bam -> stageable(bam) },
                reads.collect { bam -> stageable(indexOf.call(bam)) },
                beds.collect { bed -> stageable(bed) },
            ]
        }
}
