"""The built-in examples, as `.logic` source."""
