"""The command line of each training tool."""
