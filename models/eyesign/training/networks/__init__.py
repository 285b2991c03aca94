"""The paper's networks in torch."""
