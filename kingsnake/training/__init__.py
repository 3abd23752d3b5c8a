"""Learning the evaluation from self-play. Its commands are the public interface."""
