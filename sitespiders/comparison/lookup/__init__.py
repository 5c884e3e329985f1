"""Looking a long list up in a shop with few requests. docs/long-lists.md gives the method."""
