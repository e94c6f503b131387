"""Which elements support, attract or repel which."""
