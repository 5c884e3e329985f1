# Search the shop in your browser, then change the lines below to match. These commands help:
#   {program} tree URL --find TEXT        the CSS selector and node path of some text on a page
#   {program} search QUERY --sites ID     try this file; ID is its name without .yaml
NAME: Example

# The request. These lines ask for https://shop.example/search?q=QUERY
QHANDL: https://shop.example/search    # may hold {query} and {page}
METHOD: GET                            # GET, POST, or PLAIN to fetch QHANDL with no query
KEY: q                                 # the parameter that carries the query
# PARAM: [[sort, price]]               # other parameters of the search form

# Links to follow: [when the page's URL matches this, follow these].
# Every pattern is a regular expression, searched anywhere in the URL.
NEXT:
  - [/search, {css: "a[rel=next]::attr(href)"}]
  # - [/search, /product/]             # product pages too
# PAGES: {parameter: page, start: 1, step: 1}    # or numbered pages

# What to read from the pages whose URL matches.
POLICY:
  /search:
    ROWS: {css: .product}              # one offer a row; the rules below look inside it
    name: {css: h2}
    url: {css: "a::attr(href)"}
    price: [{css: .sale}, {css: .price}]         # alternatives: the first with a value
    # availability: {css: .stock}
    # sku: {css: .code, filter: [{regex: '\d+'}]}
  # /product/: auto                    # read product pages with no rules

# LOCALE: de-DE                        # how prices are written, if the page doesn't say
# CURRENCY: EUR                        # for bare amounts, and signs such as $
# SHIPPING: {cost: 4.95, free_from: 50}
# TAX: 20                              # percentage to add, if prices are shown without it
# DELAY: 1                             # mean seconds between requests
# RENDER: true                         # load pages in Chromium, if the shop needs JavaScript
