"""The algorithms as the paper prints them, for the witnesses to run on."""
