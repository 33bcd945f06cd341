<tool id="vafscope_report" name="vafscope report" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>writes the summary table and the HTML report</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #import shlex
        @LINK_REFERENCE@
        vafscope report $keep_going $debug
        #for $result in $results
            '$result'
        #end for
        #for $table in $mutations
            --mutations '$table'
        #end for
        @REPORT_OPTIONS@ &&
        @COLLECT_REPORT@
    ]]></command>
    <inputs>
        <param name="results" type="data" format="json" multiple="true" label="Results from cluster"/>
        <param argument="--mutations" type="data" format="tsv,tabular" multiple="true" label="Mutations from cluster" help="In the same order."/>
        <expand macro="group_by"/>
        <expand macro="guides"/>
        <expand macro="on_failure"/>
    </inputs>
    <outputs>
        <expand macro="report_outputs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <param name="results" value="result.json" ftype="json"/>
            <param name="mutations" value="mutations.tsv" ftype="tsv"/>
            <output name="summary">
                <assert_contents>
                    <has_text text="selection"/>
                </assert_contents>
            </output>
            <output name="report">
                <assert_contents>
                    <has_text text="Fitted histograms"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Gathers finished samples into one table and one report. Download the report to sort and search it, and to get each
sample's clones.tsv, annotated VCF and structural.tsv, and each patient's files.

@CALLS_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
