"""Speed, latency and test suites."""
