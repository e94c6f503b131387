"""Stimuli with known answers, and scores against any truth."""
