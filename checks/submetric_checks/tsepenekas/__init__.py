"""Checkers for the claims of Tsepenekas and Brugere."""
