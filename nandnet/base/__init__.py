"""What any part may need: errors, positions, files, wording, exact numbers, limits, options and progress."""
