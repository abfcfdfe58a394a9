"""The commands of `submetric study`. Each imports its machinery only when it runs."""
