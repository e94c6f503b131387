"""Fitting the network: targets from labels, generated scenes, and gradient descent in PyTorch."""
