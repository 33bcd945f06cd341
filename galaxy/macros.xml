<macros>
    <token name="@TOOL_VERSION@">0.2.0</token>
    <token name="@REGISTRY@">images.localhost</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">23.0</token>
    <token name="@VARIANT_FORMATS@">vcf,vcf_bgzip,bcf,tabular,tsv,csv,txt</token>
    <token name="@TABLE_FORMATS@">tabular,tsv,csv,txt</token>

    <xml name="requirements" token_image="vafscope">
        <requirements>
            <requirement type="package" version="@TOOL_VERSION@">vafscope</requirement>
            <yield/>
            <container type="docker">@REGISTRY@/@IMAGE@:@TOOL_VERSION@</container>
        </requirements>
        <version_command>vafscope --version</version_command>
    </xml>
    <xml name="citations">
        <citations>
            <citation type="doi">10.1371/journal.pcbi.1010007</citation>
            <yield/>
        </citations>
    </xml>
    <xml name="filter_citation">
        <citation type="doi">10.3389/fgene.2022.981269</citation>
    </xml>

    <xml name="seed">
        <param argument="--seed" type="integer" value="1" min="0" max="4294967295" label="Seed" help="Equal inputs and seed give equal results."/>
    </xml>
    <xml name="line_of_text" tokens="argument,label,help">
        <param argument="@ARGUMENT@" type="text" optional="true" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false"/>
            <validator type="regex" message="One line, please">^[^\r\n]*$</validator>
        </param>
    </xml>
    <xml name="tumour">
        <expand macro="line_of_text" argument="--tumour" label="Tumour column or barcode" help="Only needed if the file does not say which sample is the tumour."/>
        <expand macro="line_of_text" argument="--normal" label="Matched normal" help="Its column or name. Only needed if the file does not show it."/>
    </xml>
    <token name="@TUMOUR@"><![CDATA[
        #if $tumour
            --tumour=${shlex.quote(str($tumour))}
        #end if
        #if $normal
            --normal=${shlex.quote(str($normal))}
        #end if
    ]]></token>

    <xml name="reading">
        <expand macro="line_of_text" argument="--accept-filter" label="Flags to accept" help="Calls that carry only these flags are kept. Separate them by commas."/>
        <expand macro="line_of_text" argument="--columns" label="Columns of an unknown table" help="As in alt_reads=NAME,depth=NAME."/>
        <expand macro="line_of_text" argument="--autosomes" label="Autosomes" help="Their number, as 38, or names, as 2L,2R,3L,3R,4. Only needed if the files do not show them."/>
        <param argument="--fixed-purity" type="boolean" truevalue="--fixed-purity" falsevalue="" label="Use given purities as they are" help="Otherwise enough mutations can move a purity."/>
    </xml>
    <token name="@READING@"><![CDATA[
        $fixed_purity
        #if $accept_filter
            --accept-filter=${shlex.quote(str($accept_filter))}
        #end if
        #if $autosomes
            --autosomes=${shlex.quote(str($autosomes))}
        #end if
        #if $columns
            --columns=${shlex.quote(str($columns))}
        #end if
    ]]></token>

    <xml name="debug">
        <param argument="--debug" type="boolean" truevalue="--debug" falsevalue="" label="Log each step, with tracebacks"/>
    </xml>
    <xml name="on_failure">
        <param argument="--keep-going" type="boolean" truevalue="--keep-going" falsevalue="" label="Pass a failure on as a failed sample" help="In a workflow, this lets the other samples finish."/>
        <expand macro="debug"/>
    </xml>

    <xml name="prediction_options">
        <conditional name="model">
            <param name="choice" type="select" label="Model">
                <option value="default" selected="true">vafscope's default</option>
                <option value="lineage">For clean diploid tumours; the first release's default</option>
                <option value="tume">A stand-in for TumE, trained by that paper's recipe</option>
                <option value="file">From the history</option>
            </param>
            <when value="default"/>
            <when value="lineage"/>
            <when value="tume"/>
            <when value="file">
                <param name="file" type="data" format="binary" label="Model file"/>
            </when>
        </conditional>
        <param argument="--tumour-size" type="float" value="10000000000" min="1000" max="100000000000000" label="Cells in the tumour" help="Fitness depends on it."/>
        <param argument="--death-ratio" type="float" value="0.25" min="0" max="0.95" label="Death rate over birth rate" help="The mutation rate depends on it."/>
        <expand macro="seed"/>
    </xml>
    <token name="@PREDICTION_OPTIONS@"><![CDATA[
        #if $model.choice == 'file'
            --model '$model.file'
        #else
            --model $model.choice
        #end if
        --tumour-size $tumour_size --death-ratio $death_ratio --seed $seed
    ]]></token>

    <xml name="sources">
        <repeat name="sources" title="Labelled source" min="1">
            <param name="vcf" type="data" format="vcf,vcf_bgzip,bcf" label="Raw calls"/>
            <param name="truth" type="data" format="vcf,vcf_bgzip,bcf" label="The true variants"/>
        </repeat>
        <param argument="--method" type="select" label="Method">
            <option value="pooled" selected="true">One calibrated model on all sources</option>
            <option value="tca">The TLsub paper's transfer component analysis and vote</option>
        </param>
    </xml>
    <token name="@SOURCES@"><![CDATA[
        #for $source in $task.sources
            --source '${source.vcf}::${source.truth}'
        #end for
        --method $task.method
    ]]></token>

    <xml name="guides">
        <param argument="--genes" type="data" format="@TABLE_FORMATS@" optional="true" label="Genes to mark" help="A list of symbols. The calls must be annotated by VEP or SnpEff."/>
        <param argument="--fasta" type="data" format="fasta" optional="true" label="Reference genome" help="For the contexts of mutations, and for CRAM files."/>
        <param argument="--signatures" type="data" format="@TABLE_FORMATS@" optional="true" label="Signatures to fit" help="A catalogue in COSMIC's table format."/>
    </xml>
    <token name="@LINK_REFERENCE@"><![CDATA[
        #if $fasta
            ln -s '$fasta' reference.fa &&
        #end if
    ]]></token>
    <token name="@GUIDES@"><![CDATA[
        #if $genes
            --genes '$genes'
        #end if
        #if $fasta
            --fasta reference.fa
        #end if
        #if $signatures
            --signatures '$signatures'
        #end if
    ]]></token>
    <xml name="group_by">
        <expand macro="line_of_text" argument="--group-by" label="Compare samples by" help="In place of group: patient, time, sex or, for the whole run, any column of the purity table."/>
    </xml>
    <xml name="report_outputs">
        <data name="summary" format="tsv" label="${tool.name} on ${on_string}: summary"/>
        <data name="cohort" format="tsv" label="${tool.name} on ${on_string}: groups"/>
        <data name="comparisons" format="tsv" label="${tool.name} on ${on_string}: differences between groups"/>
        <data name="by_gene" format="tsv" label="${tool.name} on ${on_string}: genes"/>
        <data name="report" format="html" label="${tool.name} on ${on_string}: report"/>
    </xml>
    <token name="@REPORT_OPTIONS@"><![CDATA[
        @GUIDES@
        #if $group_by
            --group-by=${shlex.quote(str($group_by))}
        #end if
        --jobs \${GALAXY_SLOTS:-1} --outdir '$report.extra_files_path'
    ]]></token>
    <token name="@COLLECT_REPORT@"><![CDATA[
        (cd '$report.extra_files_path' &&
        cp summary.tsv '$summary' && cp cohort.tsv '$cohort' && cp comparisons.tsv '$comparisons' &&
        cp genes.tsv '$by_gene' && cp report.html '$report')
    ]]></token>

    <token name="@CALLS_HELP@"><![CDATA[
Each sample gets one call:

- **selection**: a subclone is growing faster than the rest of the tumour.
- **neutral**: there is none, and the data were good enough to show one.
- **inconclusive**: the data are too weak to say.
- **not_assessable**: too few mutations, too little depth, or data unlike any that the model knows.
- **failed**: a file could not be used. The reason says why.
    ]]></token>
</macros>
