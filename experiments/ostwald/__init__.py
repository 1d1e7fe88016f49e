"""The `ostwald` command: settings, run folders and reports."""
