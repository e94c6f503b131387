"""Networks in tables and other text: edge lists, matrices, Matrix Market, and the files of graph libraries."""
