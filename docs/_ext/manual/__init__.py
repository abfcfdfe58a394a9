"""The Sphinx extension that writes the manual's claim pages from the spec and a real run."""
