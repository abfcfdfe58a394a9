"""The experiments of Tsepenekas and Brugere, in both versions of their paper, and ours."""
