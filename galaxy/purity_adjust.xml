<tool id="vafscope_purity_adjust" name="vafscope purity-adjust" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>corrects variant allele frequencies for purity and copy number</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #import shlex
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
        @TUMOUR@
        $keep_going
    ]]></command>
    <inputs>
        <param name="variants" type="data" format="@VARIANT_FORMATS@" label="Somatic calls" help="VCF, BCF, MAF or a table of read counts. The dataset's name becomes the sample's."/>
        <conditional name="purity">
            <param name="source" type="select" label="Purity">
                <option value="number" selected="true">A number</option>
                <option value="file">A copy-number tool's purity file</option>
                <option value="table">A table with the columns sample and purity</option>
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
        <expand macro="tumour"/>
        <param argument="--keep-going" type="boolean" truevalue="--keep-going" falsevalue="" label="Pass bad input on as a failed sample" help="In a workflow, this lets the other samples finish."/>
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
            <output name="adjusted">
                <assert_contents>
                    <has_text text="corrected_vaf"/>
                    <has_text text="&quot;origin&quot;:&quot;corrected&quot;"/>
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
