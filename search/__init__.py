"""Alpha-beta search, and the driver that deepens it against the clock."""
