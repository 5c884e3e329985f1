"""Looking a long list up in a shop with few requests. docs/price-list.md gives the order.

A line is answered by its own search, with a match that is neither used nor in doubt. Another
line's page answers it only with the very product, new and in stock, and not at a shop that lists
a product twice. A shared search answers it with a plain match too, if it was read to its end.
"""
