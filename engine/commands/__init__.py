"""The subcommands for players."""
