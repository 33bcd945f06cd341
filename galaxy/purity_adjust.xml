<tool id="vafscope_purity_adjust" name="vafscope purity-adjust" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>corrects variant allele frequencies for purity and copy number</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #import shlex
        @LINK_REFERENCE@
        vafscope purity-adjust '$variants' --output '$adjusted'
        --sample=${shlex.quote(str($variants.element_identifier))}
        #if $purity.source == 'number'
            --purity $purity.number
        #elif $purity.source == 'file'
            --purity '$purity.file'
        #elif $purity.source == 'table'
            --purity-table '$purity.table'
        #end if
        #if $segments
            --segments '$segments'
        #end if
        #if $sv_vcf
            --sv-vcf '$sv_vcf'
        #end if
        @TUMOUR@
        #if $ploidy
            --ploidy $ploidy
        #end if
        #if $sex
            --sex $sex
        #end if
        #if $patient
            --patient=${shlex.quote(str($patient))}
        #end if
        #if $time
            --time=${shlex.quote(str($time))}
        #end if
        #if $group
            --group=${shlex.quote(str($group))}
        #end if
        @READING@
        #if $fasta
            --fasta reference.fa
        #end if
        $keep_going $debug
    ]]></command>
    <inputs>
        <param name="variants" type="data" format="@VARIANT_FORMATS@" label="Somatic calls" help="VCF, BCF, MAF or a table of read counts. The dataset's name becomes the sample's."/>
        <conditional name="purity">
            <param name="source" type="select" label="Purity">
                <option value="number" selected="true">A number</option>
                <option value="file">A copy-number tool's purity file</option>
                <option value="table">A table with the columns sample and purity, and perhaps group, patient and time</option>
                <option value="fit">Fit it to the clonal peak</option>
            </param>
            <when value="number">
                <param name="number" type="float" min="0.01" max="1" label="Share of tumour cells"/>
            </when>
            <when value="file">
                <param name="file" type="data" format="@TABLE_FORMATS@" label="Purity file"/>
            </when>
            <when value="table">
                <param name="table" type="data" format="@TABLE_FORMATS@" label="Purity table"/>
            </when>
            <when value="fit"/>
        </conditional>
        <param argument="--segments" type="data" format="@TABLE_FORMATS@" optional="true" label="Copy-number segments" help="Without them the autosomes are taken as diploid."/>
        <param argument="--sv-vcf" type="data" format="vcf,vcf_bgzip,bcf" optional="true" label="Structural calls" help="To be placed in their clones, in the report."/>
        <expand macro="tumour"/>
        <param argument="--ploidy" type="float" optional="true" min="0.9" max="12" label="Ploidy" help="The mean copy number. 2 says that the genome is not doubled."/>
        <param argument="--sex" type="select" optional="true" label="Sex" help="Without it, sex is inferred only where the data show it.">
            <option value="female">Female</option>
            <option value="male">Male</option>
        </param>
        <expand macro="line_of_text" argument="--patient" label="Patient" help="Biopsies of one patient are compared in the report."/>
        <expand macro="line_of_text" argument="--time" label="Time of the biopsy" help="A number, or a date such as 2021-03-14."/>
        <expand macro="line_of_text" argument="--group" label="Group" help="Such as the cancer type. It is shown in the summary."/>
        <expand macro="reading"/>
        <param argument="--fasta" type="data" format="fasta" optional="true" label="Reference genome" help="Shows the autosomes, where the calls declare no contigs."/>
        <expand macro="on_failure"/>
    </inputs>
    <outputs>
        <data name="adjusted" format="tabular" label="${tool.name} on ${on_string}: corrected frequencies"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="variants" value="tumour.vcf.gz" ftype="vcf_bgzip"/>
            <conditional name="purity">
                <param name="source" value="number"/>
                <param name="number" value="0.65"/>
            </conditional>
            <param name="sv_vcf" value="structural.vcf" ftype="vcf"/>
            <output name="adjusted">
                <assert_contents>
                    <has_text text="##junction="/>
                    <has_text text="corrected_vaf"/>
                    <has_text text="&quot;origin&quot;:&quot;corrected&quot;"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="1">
            <param name="variants" value="cohort.tsv" ftype="tabular"/>
            <conditional name="purity">
                <param name="source" value="table"/>
                <param name="table" value="purities.tsv" ftype="tabular"/>
            </conditional>
            <param name="tumour" value="B"/>
            <param name="ploidy" value="2.1"/>
            <param name="sex" value="male"/>
            <param name="autosomes" value="38"/>
            <param name="group" value="it's; $(nobody)"/>
            <param name="accept_filter" value="oxog"/>
            <param name="columns" value="alt_reads=variant,depth=coverage"/>
            <output name="adjusted">
                <assert_contents>
                    <has_text text="&quot;ploidy&quot;:2.1"/>
                    <has_text text="&quot;x_number&quot;:39"/>
                    <has_text text="&quot;sex&quot;:&quot;male&quot;"/>
                    <has_text text="it's; $(nobody)"/>
                    <has_text text="The purity table does not list this sample"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="variants" value="tumour.vcf.gz" ftype="vcf_bgzip"/>
            <conditional name="purity">
                <param name="source" value="fit"/>
            </conditional>
            <param name="tumour" value="it's; $(nobody)"/>
            <assert_stderr>
                <has_text text="no sample is named 'it's; $(nobody)'"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Reads any common caller's somatic calls, divides each allele frequency by what purity and copy number lead one to
expect, and checks the purity against the peak of clonal mutations. The output goes to **featurize** and **cluster**.
    ]]></help>
    <expand macro="citations"/>
</tool>
