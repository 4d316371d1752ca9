"""`make test-gpu`: every id on CUDA, checked against the CPU, trained briefly and timed."""
