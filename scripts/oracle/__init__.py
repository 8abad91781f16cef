"""The oracle of scripts/crosscheck.py. It shares no code with the crate or with checker/."""
