"""Generated scenes with exact labels. They teach the network kinds of image that the public sets lack."""
