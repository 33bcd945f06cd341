<tool id="vafscope_patient" name="vafscope patient" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>finds a patient's clones and their tree from several biopsies</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #import shlex
        #for $index, $biopsy in enumerate($alignments)
            #if $biopsy.reads.is_of_type('cram')
                ln -s '$biopsy.reads' reads${index}.cram && ln -s '$biopsy.reads.metadata.cram_index' reads${index}.cram.crai &&
            #else
                ln -s '$biopsy.reads' reads${index}.bam && ln -s '$biopsy.reads.metadata.bam_index' reads${index}.bam.bai &&
            #end if
        #end for
        @LINK_REFERENCE@
        vafscope patient $debug --jobs \${GALAXY_SLOTS:-1} --outdir joined
        #for $result in $results
            '$result'
        #end for
        #for $table in $mutations
            --mutations '$table'
        #end for
        #for $index, $biopsy in enumerate($alignments)
            #set $ending = 'cram' if $biopsy.reads.is_of_type('cram') else 'bam'
            --bam=${shlex.quote(str($biopsy.sample))}=reads${index}.${ending}
        #end for
        #for $biopsy in $territories
            --targets=${shlex.quote(str($biopsy.sample))}='$biopsy.targets'
        #end for
        @GUIDES@
        && mv joined/patients/* patient
        ## Without two biopsies to join there are no clones, and the warnings say why.
        && test -e patient/clones.tsv
        && gzip -d patient/mutations.tsv.gz
        && touch patient/structural.tsv
    ]]></command>
    <inputs>
        <param name="results" type="data" format="json" multiple="true" label="Results from cluster" help="Two or more biopsies of one patient."/>
        <param argument="--mutations" type="data" format="tsv,tabular" multiple="true" label="Mutations from cluster" help="In the same order."/>
        <repeat name="alignments" title="Reads of a biopsy" help="To count reads at the sites that its own calls omit.">
            <expand macro="line_of_text" argument="--sample" label="The sample's name" help="As in its result."/>
            <param name="reads" type="data" format="bam,cram" label="BAM or CRAM"/>
        </repeat>
        <repeat name="territories" title="Targets of a biopsy" help="For a panel or an exome beside a biopsy that covers more.">
            <expand macro="line_of_text" argument="--sample" label="The sample's name" help="As in its result."/>
            <param argument="--targets" type="data" format="bed" label="The territory that it covers"/>
        </repeat>
        <expand macro="guides"/>
        <expand macro="debug"/>
    </inputs>
    <outputs>
        <data name="clones" format="tsv" from_work_dir="patient/clones.tsv" label="${tool.name} on ${on_string}: clones"/>
        <data name="changes" format="tsv" from_work_dir="patient/clones_followed.tsv" label="${tool.name} on ${on_string}: changes"/>
        <data name="assigned" format="tsv" from_work_dir="patient/mutations.tsv" label="${tool.name} on ${on_string}: mutations"/>
        <data name="structural" format="tsv" from_work_dir="patient/structural.tsv" label="${tool.name} on ${on_string}: structural variants, if any were given"/>
        <data name="tree" format="newick" from_work_dir="patient/tree.nwk" label="${tool.name} on ${on_string}: tree"/>
        <data name="pyclone" format="tsv" from_work_dir="patient/pyclone_vi.tsv" label="${tool.name} on ${on_string}: input for PyClone-VI"/>
        <data name="report" format="html" from_work_dir="patient/report.html" label="${tool.name} on ${on_string}: report"/>
    </outputs>
    <tests>
        <test expect_num_outputs="7">
            <param name="results" value="biopsy1.json,biopsy2.json" ftype="json"/>
            <param name="mutations" value="biopsy1.tsv,biopsy2.tsv" ftype="tsv"/>
            <output name="clones">
                <assert_contents>
                    <has_n_lines n="3"/>
                    <has_text text="parent_support"/>
                </assert_contents>
            </output>
            <output name="tree">
                <assert_contents>
                    <has_text text="(clone2:"/>
                </assert_contents>
            </output>
            <output name="report">
                <assert_contents>
                    <has_text text="share a trunk"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="results" value="biopsy1.json,biopsy2.json" ftype="json"/>
            <param name="mutations" value="biopsy1.tsv,biopsy2.tsv" ftype="tsv"/>
            <repeat name="territories">
                <param name="sample" value="tumour_2"/>
                <param name="targets" value="other_panel.bed" ftype="bed"/>
            </repeat>
            <assert_stderr>
                <has_text text="another genome build or another assay"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Fits the mutations of all of a patient's biopsies together. It gives the clones with their share of each biopsy, their tree
with the support of each branch, and what became of each clone. Neutral tails are kept apart.

Run purity-adjust, featurize, predict and cluster on each biopsy first. Give purity-adjust the time of each biopsy to get
growth rates and a fish plot.
    ]]></help>
    <expand macro="citations"/>
</tool>
