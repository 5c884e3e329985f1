# yaml-language-server: $schema=../description.schema.json
# Shopify's default robots.txt forbids /search, so this reads the public catalogue and keeps
# the variants that fit the query. The catalogue has no barcodes, and names no currency: add
# CURRENCY to your shop.
QHANDL: /products.json
PARAM: {limit: 250}             # the most that Shopify gives
PAGES: page
MAX_PAGES: 100                  # Shopify pages through 25,000 items and no more
CATALOGUE: true
MARKERS:
  - 'Shopify\.currency\s*=\s*\{\s*"active"\s*:\s*"(?P<CURRENCY>[A-Z]{3})"'
  - 'cdn\.shopify\.com|/cdn/shop/|\.myshopify\.com|\bShopify\.(?:shop|theme)\b|window\.Shopify\b'
  - '(?im)^(?:x-shopid:|powered-by: shopify)'
POLICY:
  products.json:
    ROWS: {json: products, each: variants}
    name:                       # a product without options has one variant, "Default Title"
      - {json: "variants.title != 'Default Title' && join(' - ', [title, variants.title]) || null"}
      - {json: title}
    variant: {json: "variants.title != 'Default Title' && variants.title || null"}
    url:
      - json: >-
          variants.id && variants.title != 'Default Title'
          && join('', ['products/', handle, '?variant=', to_string(variants.id)]) || null
      - {json: handle, filter: {prefix: products/}}
    # `scale` reads the dot as the decimal mark, whatever the shop's LOCALE.
    price: {json: variants.price, filter: {scale: 0}}
    regular_price: {json: variants.compare_at_price, filter: {scale: 0}}
    availability: {json: variants.available}
    brand: {json: vendor}
    search_words: {json: "join(', ', [product_type, tags][])"}
    sku: {json: variants.sku}
    image: {json: "variants.featured_image.src || images[0].src"}
