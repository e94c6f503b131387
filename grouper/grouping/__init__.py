"""The solvers put to work on contours, regions and users' networks."""
