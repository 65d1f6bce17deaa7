"""Random programs of several files and libraries. `fuzz_programs.py` runs them."""
