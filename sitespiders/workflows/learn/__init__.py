"""Goes from a shop's address or a saved page to a description."""
