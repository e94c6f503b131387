"""Reading users' files, and writing stage files and exports."""
