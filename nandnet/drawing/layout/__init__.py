"""Where things go: panels, columns, their order and heights, and the tracks of wires."""
