"""Synth benchmarks: whole processes, side by side. Run them with `make bench`."""
