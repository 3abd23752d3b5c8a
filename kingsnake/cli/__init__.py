"""The subcommands: their flags, and all printing."""
