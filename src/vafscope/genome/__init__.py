"""The reference genome: its chromosomes, and its builds."""
