"""The cheapest way to buy a shopping list: reading it, its offers, and the orders."""
