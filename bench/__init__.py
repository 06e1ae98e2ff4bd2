"""Benchmarks of synth and of plans: whole processes, side by side. Run them with `make bench`."""
