"""The `nandnet` command. Each module here is one sub-command, or what they share."""
