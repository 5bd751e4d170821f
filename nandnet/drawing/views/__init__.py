"""What is seen: placed gates and neurons as shapes, set in tiles on a page."""
