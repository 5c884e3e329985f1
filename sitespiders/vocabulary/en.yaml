# English, and the words and symbols that shops use in every language.
# This file declares every concept: another language's file may use only the concepts, and the keys
# of tables, that are here. docs/languages.md explains the notation.

# Prices

# The word "price".
price: [price, pricing]

# Like the word "price", makes a price of the bare number after it: "only 12.50".
price_lead_in: [now, only, from, was, sale, mrp, rrp, cost]

# May follow a bare number that is a price: "12.50 each".
price_follower: [each, ea, per, only, net, inc, incl, ex, excl, vat]

# Joins the two ends of a range: "10 to 20 €".
price_range: [to]

# Stands before the lowest of several prices.
starting_from: [from]

# May stand between a label and its amount, as may price and starting_from: "RRP is $5".
label_filler: [is, of, at, only, just]

# Holds one of the labels below, and yet says nothing of the amount after it.
not_a_label: [our retail, free (shipping|delivery|postage|freight), (non|no) member*,
  non (club|prime|vip), of <number> for, discount price]

# Labels the price to pay. This and the concepts below stand before their amount, and those named
# ..._after follow it. Of several labels, the one that starts first decides.
current_price: [now, sale, special, (our|your) price, you pay, current, today, deal, offer, final,
  with (vat|tax|taxes|gst), inc(l)-vat]

# Follows the price to pay.
current_price_after: [gross, inc(l)-vat]

# Labels an old, usual or recommended price.
former_price: [was, before, previous(ly), original(ly), orig, regular(ly), reg, old, list, rrp,
  msrp, srp, m.r.p, retail, compare(d) (at|to|), normal(ly), usually, typical, don't pay,
  value(d) at, market price, lowest price ...]

# Follows such a price.
former_price_after: [rrp, msrp, value, retail]

# Labels the amount saved.
saving: [(save|saving|savings|saved) (up to|of|), discount, rebate, coupon, voucher, cashback]

# Follows the amount saved.
saving_after: [off, saving(s), discount, cashback, rebate]

# Labels the price of a kilo or the like. "Per kg" needs no entry: see per and measure.
unit_price: ["unit price:"]

# Joins a price to a measure or a period, before or after the price.
per: [per]

# The same, but only after the price: "$5 a kg".
per_after: [a, an]

# The same, but only before a period: "5 € im Monat".
per_period: []

# What a unit price is for.
measure: [kg, kilo*, g, gr, gram(m)(s), lb(s), pound, oz, ounce, fl. oz, l, lt, ltr, lit(er|re),
  ml, cl, m, m2, m², met(er|re), sq. *, ft, foot, count, ct, wash, sheet, serving, min, minute,
  dose, load, tablet, capsule]

# Labels one payment of several.
instalment: [<number> (x|×), (payment|instalment|installment)(s), monthly, financ*, emi, per month,
  lease, leasing]

# Follows one payment of several. "Per month" needs no entry: see per and period.
instalment_after: [monthly, p(/)m, (x|×) <number>]

# What an instalment is for.
period: [mo, mth, month, wk, week, fortnight, day]

# Labels a price that needs a membership, a card, a subscription or a code.
member_price: [member(s|'s|') (only|pay|), member (only|pay|), club(card), loyalty, vip, prime,
  trade (account|customer|customers), wholesale, student, subscri* (& save|and save|), autoship,
  with (code|coupon|card) (*)]

# Follows such a price.
member_price_after: [for (*) members, (when|if) you (sign|log|join|subscribe),
  member(s) (only|price), with (*) (club)card, clubcard,
  (with|after) (*) (*) (coupon|voucher|code|rebate|membership|subscription)]

# Labels the cost of delivery.
shipping: [(shipping|delivery|postage|freight) (cost|costs|fee|charge|), p&p]

# Follows the cost of delivery, and ends the text.
shipping_after: [(for) (shipping|delivery|postage)]

# Costs nothing.
free: [free]

# The name of the tax on sales.
tax: [vat, tax(es), gst]

# Stands before the name of a tax that is in the price.
including: [inc, incl, including]

# Stands before the name of a tax that is not in the price.
excluding: [ex, exc, excl, excluding, without, before]

# The same, but only after the price: "£10 plus VAT".
plus: [plus, +]

# Labels a price without tax, in other words than excluding and tax.
before_tax: [ex(cl)-vat]

# Follows such a price.
before_tax_after: [net, ex(cl)-vat]

# Labels an amount that is not this offer's price: a threshold, a deposit, a total.
other_amount: [(used|refurbished|new) from, last sold (for), trade in, rent(al),
  <several> (pcs|units|) for, <several> or more, (cart|basket|bag) total, over, above, under,
  order(s), spend, up to, minimum, deposit, subtotal, worth, estimate(d), (starting|opening) bid,
  gift-wrap*, warranty, earn]

# Follows such an amount.
other_amount_after: [or more, and (up|over|above), gift-card, voucher, (with|after) (*) trade,
  deposit, down]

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
