"""Ways to make mutants: by editing the source, or by tampering with a result."""
