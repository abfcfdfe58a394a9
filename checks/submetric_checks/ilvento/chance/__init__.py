"""The theorems about nets and learners, for all sizes. docs/reference/lemmas.md has their model."""
