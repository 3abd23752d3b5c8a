"""The command line of each measuring tool."""
