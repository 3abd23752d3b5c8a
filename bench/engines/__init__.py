"""Running any UCI engine, and reading what it says."""
