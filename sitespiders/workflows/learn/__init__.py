"""From a shop's address or a saved page to a description that has been tried."""
