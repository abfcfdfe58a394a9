"""The claims of Tsepenekas and Brugere, on similarity across groups."""
