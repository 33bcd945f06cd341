from tests.support import program, write
from tests.system.support import build_image, check_test_profile


def test_the_test_profile_from_a_sif_file(tmp_path, demo):
    program("apptainer")
    build_image("analysis", "--sif")
    # Root in a test machine may lack a capability that Apptainer asks for without this.
    config = write(tmp_path / "site.config", "apptainer.runOptions = '--no-privs'\n")
    check_test_profile("apptainer", tmp_path, demo, "-c", config, wrapper=".sif")
