"""Limits on the size of input. Past them a file is refused before it can exhaust the machine."""

MAX_RECORDS = 20_000_000  # lines in one variant file
MAX_SAMPLE_COLUMNS = 500  # in one VCF
MAX_ROWS = 2_000_000  # in a segment or purity table, or a BED file
MAX_SAMPLES = 100_000  # in one sample sheet
MAX_LINE_BYTES = 4_000_000
MAX_HEADER_BYTES = 64_000_000
MAX_TEXT_BYTES = 20_000_000_000  # in one file, after decompression
MAX_PIPE_BYTES = 64_000_000  # a pipe can be read only once, so it is held in memory
MAX_SMALL_TABLE_BYTES = 32_000_000  # larger or compressed files must be UTF-8
MAX_DEPTH = 10_000_000
MAX_COPIES = 1000
MAX_STRUCTURAL = 100_000  # passing structural records of one sample

MAX_BIOPSIES = 200  # of one patient
MAX_JOINT_COUNTS = 3_000_000  # a patient's mutations times biopsies

MAX_PLOTTED_BIOPSIES = 8  # in pairs, on a patient's page

MAX_SIGNATURES = 500  # in one catalogue
