"""Building landmark banks, and reproducing the local-GP paper. Nothing here needs torch."""
