"""Pictures of what a machine does: its state diagram, and the timing diagram of a run."""
