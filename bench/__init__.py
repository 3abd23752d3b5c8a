"""Measuring engines: speed, test suites and matches. Its commands are the public interface."""
