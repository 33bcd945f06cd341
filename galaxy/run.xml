<tool id="vafscope_run" name="vafscope run" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>finds subclones under selection in a cohort of tumours</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #import shlex
        #set $segment_files = [str(dataset) for dataset in $segments if str(dataset) != 'None']
        #if $whole_cohort and (len($variants) > 1 or len($segment_files) > 1)
            #raise ValueError('For a whole cohort, give one dataset of calls and at most one of segments.')
        #end if
        @LINK_REFERENCE@
        ## The run exits 1 if any sample failed, but its summary still says why.
        { vafscope run $debug
        #if $whole_cohort
            --input '$variants[0]'
            #if $segment_files
                --segments '$segment_files[0]'
            #end if
        #else
            --input '$sheet'
        #end if
        @READING@
        #if $purity_table
            --purity-table '$purity_table'
        #end if
        @PREDICTION_OPTIONS@
        @REPORT_OPTIONS@
        || test -s '$report.extra_files_path/summary.tsv'; } &&
        @COLLECT_REPORT@
    ]]></command>
    <configfiles>
        <configfile name="sheet"><![CDATA[#set $copy_number = [str(dataset) for dataset in $segments if str(dataset) != 'None'] or ['']
#if len($copy_number) not in (1, len($variants))
#raise ValueError('Give one segments dataset for all tumours, or one each.')
#end if
#set $junctions = [str(dataset) for dataset in $structural if str(dataset) != 'None'] or [''] * len($variants)
#if len($junctions) != len($variants) or ($whole_cohort and $junctions[0])
#raise ValueError('Give one dataset of structural calls for each tumour, or none.')
#end if
#set $territories = [str(dataset) for dataset in $targets if str(dataset) != 'None'] or [''] * len($variants)
#if len($territories) != len($variants) or ($whole_cohort and $territories[0])
#raise ValueError('Give one dataset of targets for each tumour, or none.')
#end if
sample,vcf,segments,sv_vcf,targets
#for $index, $calls in enumerate($variants)
"${str($calls.element_identifier).replace('"', '""')}","$calls","${copy_number[$index % len($copy_number)]}","${junctions[$index]}","${territories[$index]}"
#end for
]]></configfile>
    </configfiles>
    <inputs>
        <param name="variants" type="data" format="@VARIANT_FORMATS@" multiple="true" label="Somatic calls" help="One dataset per tumour. Their names become the samples'."/>
        <param name="whole_cohort" type="boolean" label="The dataset holds a whole cohort" help="A MAF or table of counts with many samples, which keep the names that it gives them."/>
        <param argument="--purity-table" type="data" format="@TABLE_FORMATS@" optional="true" label="Purity table" help="With the columns sample and purity, and optionally ploidy, sex, normal, group, patient and time. Missing purities are fitted."/>
        <param name="segments" type="data" format="@TABLE_FORMATS@" multiple="true" optional="true" label="Copy-number segments" help="One dataset for all tumours, or one each in the same order."/>
        <param name="structural" type="data" format="vcf,vcf_bgzip,bcf" multiple="true" optional="true" label="Structural calls" help="One dataset per tumour, in the same order."/>
        <param name="targets" type="data" format="bed" multiple="true" optional="true" label="Targets" help="The territory that each biopsy covers, for a patient's joint fit. One dataset per tumour, in the same order."/>
        <expand macro="reading"/>
        <expand macro="prediction_options"/>
        <expand macro="group_by"/>
        <expand macro="guides"/>
        <expand macro="debug"/>
    </inputs>
    <outputs>
        <expand macro="report_outputs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <param name="variants" value="tumour.vcf.gz,truth.vcf"/>
            <param name="purity_table" value="purities.tsv" ftype="tabular"/>
            <param name="structural" value="structural.vcf,structural2.vcf" ftype="vcf"/>
            <param name="group_by" value="Treatment arm"/>
            <output name="cohort">
                <assert_contents>
                    <has_text text="placebo"/>
                </assert_contents>
            </output>
            <output name="summary">
                <assert_contents>
                    <has_text text="selection"/>
                    <has_text text="failed"/>
                </assert_contents>
            </output>
            <output name="report">
                <assert_contents>
                    <has_text text="Tumour evolution in 2 samples"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="5">
            <param name="variants" value="cohort.tsv" ftype="tabular"/>
            <param name="whole_cohort" value="true"/>
            <param name="accept_filter" value="oxog"/>
            <param name="columns" value="alt_reads=variant,depth=coverage"/>
            <output name="summary">
                <assert_contents>
                    <has_n_lines n="3"/>
                    <has_text text="Calls flagged 'oxog' were kept"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Runs every stage on each tumour, and writes a summary table and a report. A tumour whose files cannot be used is
reported as failed, and the others finish. Biopsies that the purity table gives one patient are also fitted together.

@CALLS_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
