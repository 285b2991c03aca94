"""How pictures are got from a network camera: a file for each protocol and format."""
