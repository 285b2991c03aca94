"""What surrounds the pages: banner, notices, tray icon, guide and export."""
