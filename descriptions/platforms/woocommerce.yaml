# yaml-language-server: $schema=../description.schema.json
# WooCommerce's Store API, which needs no key.
QHANDL: /wp-json/wc/store/v1/products
API_ROOT: {path: /wp-json/, link: "https://api.w.org/"}    # plain permalinks have it elsewhere
KEY: search
PHRASE_SEARCH: true             # it looks for the whole query, as typed, in a title or an SKU
PARAM: {per_page: 100}          # the most that the API gives
PAGES: page
MARKERS:
  - '/plugins/woocommerce/|content="WooCommerce\b|\bwoocommerce-(?:no-js|js|page)\b|/wc/store/'
  - 'class="[^"]*\bwoocommerce\b|\bwc_add_to_cart_params\b'
NEXT:
  # A search leaves variations out. They are fetched where their prices differ.
  - - '/products/?\?'
    - json: "join(',', [?prices.price_range && variations].to_string(id))"
      filter: {prefix: "?type=variation&per_page=100&parent="}
  - - '[?&]rest_route='
    - json: "join(',', [?prices.price_range && variations].to_string(id))"
      filter: {prefix: "?rest_route=/wc/store/v1/products&type=variation&per_page=100&parent="}
  - ['[?&]type=variation', {link: next, filter: {replace: ["%2F", /]}}]
POLICY:
  /products:
    # Such a product's own price is only its cheapest variation's, which may be sold out.
    ROWS: {json: "[?!(prices.price_range && variations)]"}
    name:                       # names are HTML, with entities
      - {json: "variation && join(' - ', [name, variation])", then: {css: body}}
      - {json: name, then: {css: body}}
    variant: {json: "variation || null", then: {css: body}}
    url: {json: permalink}
    # Amounts are whole numbers of the currency's minor unit. A group of products has only a range.
    price:
      - {json: "[prices][?!price_range && currency_minor_unit == `2`].price", filter: {scale: -2}}
      - {json: "[prices][?!price_range && currency_minor_unit == `0`].price", filter: {scale: 0}}
      - {json: "[prices][?!price_range && currency_minor_unit == `1`].price", filter: {scale: -1}}
      - {json: "[prices][?!price_range && currency_minor_unit == `3`].price", filter: {scale: -3}}
      - {json: "[prices][?!price_range && currency_minor_unit == `4`].price", filter: {scale: -4}}
    regular_price:
      - {json: "[prices][?!price_range && currency_minor_unit == `2`].regular_price", filter: {scale: -2}}
      - {json: "[prices][?!price_range && currency_minor_unit == `0`].regular_price", filter: {scale: 0}}
      - {json: "[prices][?!price_range && currency_minor_unit == `1`].regular_price", filter: {scale: -1}}
      - {json: "[prices][?!price_range && currency_minor_unit == `3`].regular_price", filter: {scale: -3}}
      - {json: "[prices][?!price_range && currency_minor_unit == `4`].regular_price", filter: {scale: -4}}
    currency: {json: prices.currency_code}
    availability: {json: "is_on_backorder && 'BackOrder' || is_in_stock"}
    brand: {json: "brands[0].name", then: {css: body}}
    sku: {json: sku}
    image: {json: "images[0].src"}
