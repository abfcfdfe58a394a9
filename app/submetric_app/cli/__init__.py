"""The `submetric` command."""
