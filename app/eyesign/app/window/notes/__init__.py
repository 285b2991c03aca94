"""Adding and correcting care notes, for any page."""
