"""Static evaluation: the linear sum of features, and the network."""
