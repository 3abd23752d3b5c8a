"""The mate solver, behind `go mate`."""
