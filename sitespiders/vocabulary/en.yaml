# English, and the words and symbols that shops use in every language.
# This file declares every concept: another language's file may use only the concepts, and the keys
# of tables, that are here. docs/languages.md explains the notation.

# Stock and condition

# It can be bought now. Of all the stock phrases in a text, the one that starts first decides, so
# "not in stock" must be under out_of_stock.
in_stock: [in-stock, available, <number> (*) left, (low|limited) stock, ready to ship]

# It can't be bought now.
out_of_stock: [out-of-stock, sold-out, unavailable, no stock,
  (back|expected|due) in stock (soon|on|in|by), (when|once) ... (available|in stock),
  (not|no longer|isn't|none) (currently|yet|) (available|in stock),
  (notify|e-mail|tell|alert) me (when|if), 0 (*) (in stock|available|left),
  <start> coming soon <end>, (listing|ad|auction|sale|deal) (has|was|) (ended|expired|closed),
  <start> sold <end>, (has been|is) sold <end>,
  (can't|cannot) (currently) be (ordered|purchased|bought), no longer (for|on) sale, not for sale,
  awaiting stock]

# It can be ordered before its release.
pre_order: [(available for|available to|available on|) pre-order*,
  (available for|available on|) pre-sale]

# It can be ordered, and the shop will then get it in.
back_order: [(available for|available to|available on|) back-order*, made to order, special order]

# It will not be sold again.
discontinued: [discontinued, no longer (made|manufactured|produced|sold|stocked)]

# Stands before a colon and a count or an answer, as in "Stock: 0". So may any phrase of in_stock.
stock_label: [availability, stock]

# The word "no".
answer_no: [no]

# The item is new. In a text with several conditions, the others win over this one.
condition_new: [new, unused]

# The item has had an owner, or its box has been opened.
condition_used: [used, pre-(owned|loved), second-hand, open box, (like|as) new]

# The item was used, and has been restored.
condition_refurbished: [refurb*, renewed, recondition*, remanufactured]

# The item is broken.
condition_damaged: [damaged, for parts, defect*]
