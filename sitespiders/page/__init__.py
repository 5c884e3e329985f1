"""One response as a shopper sees it: its tree, its text, its price tags, why it is empty."""
