"""Claims in a user's own files: reading the files, importing them, and naming their mistakes."""
