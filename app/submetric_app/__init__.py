"""What a person touches: the command, the readers of their files, the page and the reports."""
