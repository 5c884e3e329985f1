"""The crawl that looks a long list up in the shops, by the plans of `comparison/lookup`."""
