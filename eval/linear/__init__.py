"""The linear evaluation: a weighted sum of features that a player would recognise."""
