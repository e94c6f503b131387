"""Chains, outlines, junctions and neighbours: shapes, whatever they were found in."""
