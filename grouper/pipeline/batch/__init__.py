"""Many inputs through one chain of steps, carrying on past the bad ones."""
