"""Values as text: listings, truth tables and traces, for the terminal or a handout."""
