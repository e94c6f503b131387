"""Results in the formats that other programs read, a file for each. `grouper.pipeline.formats` lists them."""
