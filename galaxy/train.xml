<tool id="vafscope_train" name="vafscope train" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>fits a filter of false calls or a model of tumour evolution</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" image="vafscope-train">
        <!-- A later PyTorch needs a later onnxscript than conda-forge has. -->
        <requirement type="package" version="2.10.0">pytorch-cpu</requirement>
        <requirement type="package" version="0.5.6">onnxscript</requirement>
    </expand>
    <command detect_errors="exit_code"><![CDATA[
        vafscope train --output model --seed $seed --jobs \${GALAXY_SLOTS:-1}
        #if $task.choice == 'filter'
            @SOURCES@
        #elif $task.choice == 'transfer'
            --from default --table '$task.table'
        #else
            --recipe $task.recipe --tumours $task.tumours
        #end if
    ]]></command>
    <inputs>
        <conditional name="task">
            <param name="choice" type="select" label="What to train">
                <option value="filter" selected="true">A filter of false calls</option>
                <option value="evolution">An evolution model, from nothing</option>
                <option value="transfer">New outputs for the default model, from your own simulations</option>
            </param>
            <when value="filter">
                <expand macro="sources"/>
            </when>
            <when value="evolution">
                <param argument="--recipe" type="select" label="Recipe">
                    <option value="genome">vafscope's default</option>
                    <option value="lineage">For clean diploid tumours</option>
                    <option value="tume">The TumE paper's</option>
                </param>
                <param argument="--tumours" type="integer" value="2000000" min="1000" max="1000000000" label="Tumours to simulate"/>
            </when>
            <when value="transfer">
                <param argument="--table" type="data" format="tabular,tsv" label="Simulations" help="A row per tumour: alt_reads and depth as lists with commas, and a column for each output."/>
            </when>
        </conditional>
        <expand macro="seed"/>
    </inputs>
    <outputs>
        <data name="model" format="binary" from_work_dir="model" label="${tool.name} on ${on_string}: model"/>
        <data name="calibration" format="tsv" from_work_dir="model.calibration.tsv" label="${tool.name} on ${on_string}: calibration">
            <filter>task['choice'] != 'filter'</filter>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <conditional name="task">
                <param name="choice" value="filter"/>
                <repeat name="sources">
                    <param name="vcf" value="raw.vcf" ftype="vcf"/>
                    <param name="truth" value="truth.vcf" ftype="vcf"/>
                </repeat>
            </conditional>
            <assert_stderr>
                <has_text text="Mutect2: learned from"/>
            </assert_stderr>
        </test>
        <test expect_num_outputs="2">
            <conditional name="task">
                <param name="choice" value="evolution"/>
                <param name="tumours" value="2000"/>
            </conditional>
            <output name="calibration">
                <assert_contents>
                    <has_text text="inside_89_interval"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Writes a model for **tlsub-filter** or **predict**. The calibration table shows whether an evolution model's intervals
hold on simulations that it never saw.
    ]]></help>
    <expand macro="citations">
        <expand macro="filter_citation"/>
    </expand>
</tool>
