"""Fitting a model to games."""
