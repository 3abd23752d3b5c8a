"""Alpha-beta search. `negamax` is the outline."""
