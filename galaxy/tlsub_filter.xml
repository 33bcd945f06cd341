<tool id="vafscope_tlsub_filter" name="vafscope tlsub-filter" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>flags false-positive variant calls</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #import shlex
        vafscope tlsub-filter '$vcf' --output '$filtered' --threshold $threshold --seed $seed
        #if $task.choice == 'sources'
            @SOURCES@
        #elif $task.choice == 'file'
            --model '$task.model'
        #else
            --model $task.shipped
        #end if
        #if $overrule
            --overrule=${shlex.quote(str($overrule))}
        #end if
        @TUMOUR@
    ]]></command>
    <inputs>
        <param name="vcf" type="data" format="vcf,vcf_bgzip,bcf" label="Calls to filter"/>
        <conditional name="task">
            <param name="choice" type="select" label="Filter">
                <option value="sources" selected="true">Learn it from labelled calls</option>
                <option value="shipped">One that comes with vafscope</option>
                <option value="file">One from vafscope train</option>
            </param>
            <when value="sources">
                <expand macro="sources"/>
            </when>
            <when value="shipped">
                <param name="shipped" type="select" label="Caller">
                    <option value="mutect2">Mutect2 SNVs (trained on the SEQC2 consortium's exomes)</option>
                    <option value="lumpy">LUMPY with SVTyper (trained on simulated reads)</option>
                    <option value="freebayes">freebayes (trained on simulated reads)</option>
                </param>
            </when>
            <when value="file">
                <param name="model" type="data" format="binary" label="Filter model"/>
            </when>
        </conditional>
        <param argument="--threshold" type="float" value="0.5" min="0" max="1" label="Calls pass above this probability"/>
        <expand macro="line_of_text" argument="--overrule" label="Flags to give up" help="A flag stays if the filter never saw it, or if it says that a call is not somatic. Separate them by commas."/>
        <expand macro="tumour"/>
        <expand macro="seed"/>
    </inputs>
    <outputs>
        <data name="filtered" format="vcf" label="${tool.name} on ${on_string}: filtered calls"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="vcf" value="raw.vcf" ftype="vcf"/>
            <conditional name="task">
                <param name="choice" value="sources"/>
                <repeat name="sources">
                    <param name="vcf" value="raw.vcf" ftype="vcf"/>
                    <param name="truth" value="truth.vcf" ftype="vcf"/>
                </repeat>
            </conditional>
            <output name="filtered">
                <assert_contents>
                    <has_text text="TLSUB_P=0.9"/>
                    <has_text text="TLSUB_P=0.0"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="vcf" value="raw.vcf" ftype="vcf"/>
            <conditional name="task">
                <param name="choice" value="shipped"/>
                <param name="shipped" value="lumpy"/>
            </conditional>
            <assert_stderr>
                <has_text text="trained for LUMPY"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Keeps every record, adds the probability that the call is true (TLSUB_P), and sets FILTER to PASS or tlsub. The
caller's own verdict is kept in CALLER_FILTER. A filter refuses calls from a caller that it was not trained for.
    ]]></help>
    <expand macro="citations">
        <expand macro="filter_citation"/>
    </expand>
</tool>
