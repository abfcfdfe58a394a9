"""The two UCI data sets, from a file, a folder or OpenML."""
