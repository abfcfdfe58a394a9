"""Reading a user's files.

`files` opens any file as rows of cells, and `cells` says what a cell means. `table` finds a table
with ids in those rows, for `people` and `scores`; `matrix` finds distances; and `uci` finds the two
published data sets.
"""
