"""From a scene to a file. A painter knows shapes and their roles, and nothing of circuits."""
