# yaml-language-server: $schema=../description.schema.json
# The GraphQL `products` query of Magento 2 (Adobe Commerce, Mage-OS), from version 2.3.4.
QHANDL: /graphql
BODY:
  # Fields are spelt out: in a named fragment, some versions give null names and zero prices.
  query: >-
    query ($search: String!, $pageSize: Int!, $currentPage: Int!) {
    products(search: $search, pageSize: $pageSize, currentPage: $currentPage) {
    page_info { current_page total_pages }
    items { url_key url_suffix name sku stock_status small_image { url }
    price_range { minimum_price { final_price { value currency } regular_price { value } } }
    ... on ConfigurableProduct { variants { attributes { label }
    product { name sku stock_status small_image { url }
    price_range { minimum_price { final_price { value currency } regular_price { value } } }
    } } } } } }
  variables: {search: "{query}", pageSize: 50, currentPage: "{page}"}
PAGES:
  until:                        # Magento answers a page past the last with an error
    - {json: "data.products.page_info | current_page >= total_pages"}
    - {json: "errors[?contains(message, 'currentPage')]"}
MARKERS:
  - 'text/x-magento-init|data-mage-init|\bMagento_[A-Z]|/static/(?:version\d+/)?frontend/'
  - '(?im)^x-magento-'
POLICY:
  graphql:
    ROWS: {json: data.products.items, each: variants}
    name:
      - {json: "variants.attributes && join(' - ', [name, join(' / ', variants.attributes[].label)]) || null"}
      - {json: "variants.product.name || name"}
    variant: {json: "variants.attributes && join(' / ', variants.attributes[].label) || null"}
    url: {json: "join('', [url_key, url_suffix || ''])"}
    price: {json: "(variants.product || @).price_range.minimum_price.final_price.value"}
    regular_price: {json: "(variants.product || @).price_range.minimum_price.regular_price.value"}
    currency: {json: "(variants.product || @).price_range.minimum_price.final_price.currency"}
    availability: {json: "(variants.product || @).stock_status"}
    sku: {json: "(variants.product || @).sku"}
    image: {json: "[variants.product.small_image.url, small_image.url][?@ && !contains(@, '/placeholder/')]"}
