"""Watch lists, their conditions, and sending each alert once."""
