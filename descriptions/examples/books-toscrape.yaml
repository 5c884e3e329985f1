# yaml-language-server: $schema=../description.schema.json
# A bookshop with invented prices that exists for scrapers to practise on.
# These rules were checked against saved pages of it only, never against the live site.
#
#     scrapy search "how music works" --sites books-toscrape
#
# It has no search, so its whole catalogue is read: 50 pages of 20 books.
NAME: Books to Scrape
QHANDL: https://books.toscrape.com/catalogue/page-1.html
METHOD: PLAIN
CATALOGUE: true
LOCALE: en-GB
CURRENCY: GBP
NEXT:
  - [/catalogue/page-, {css: "li.next a::attr(href)"}]
POLICY:
  /catalogue/page-:
    ROWS: {css: article.product_pod}
    name: {css: "h3 a::attr(title)"}    # the link's own text is cut short
    url: {css: "h3 a::attr(href)"}
    price: {css: .price_color}
    availability: {css: .availability}
    image: {css: "img::attr(src)"}
