"""Builds the bundles that run without Python, and sets up other systems to try Kingsnake on."""
