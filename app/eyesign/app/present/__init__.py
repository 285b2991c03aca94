"""Words, colours and charts, for the window and the PDF report."""
