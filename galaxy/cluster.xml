<tool id="vafscope_cluster" name="vafscope cluster" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>fits the purity, the clones and the cell fractions</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        vafscope cluster '$adjusted' '$prediction' --output '$mutations' --result '$result' --clones '$clones' $keep_going $debug
        #if $clustering
            --clustering $clustering
        #end if
    ]]></command>
    <inputs>
        <param name="adjusted" type="data" format="tabular" label="Output of purity-adjust"/>
        <param name="prediction" type="data" format="json" label="Output of predict"/>
        <param argument="--clustering" type="select" optional="true" label="Method" help="Leave it empty for the model's own choice.">
            <option value="mixture">Mixture with a power-law tail</option>
            <option value="binomial">Binomial bands (TumE)</option>
            <option value="gaussian">Gaussian mixture (TumE)</option>
        </param>
        <expand macro="on_failure"/>
    </inputs>
    <outputs>
        <data name="mutations" format="tsv" label="${tool.name} on ${on_string}: mutations"/>
        <data name="clones" format="tsv" label="${tool.name} on ${on_string}: clones"/>
        <data name="result" format="json" label="${tool.name} on ${on_string}: result"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <param name="adjusted" value="adjusted.tsv" ftype="tabular"/>
            <param name="prediction" value="prediction.json" ftype="json"/>
            <output name="mutations">
                <assert_contents>
                    <has_text text="cell_fraction_lo"/>
                    <has_text text="clonal"/>
                </assert_contents>
            </output>
            <output name="clones">
                <assert_contents>
                    <has_text_matching expression="subclone1\tselection"/>
                </assert_contents>
            </output>
            <output name="result">
                <assert_contents>
                    <has_text text="One subclone is under selection"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Fits the sample's purity and its clones, and says of each clone whether selection, drift or an artefact explains it. Each
mutation gets its likeliest clone, its number of copies, and the share of tumour cells that carry it, with an interval.
The tool then makes the sample's call. The mutations and the result go to **report**.

@CALLS_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
