"""Monte Carlo tree search (MCTS), guided by the policy."""
