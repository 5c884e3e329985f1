# yaml-language-server: $schema=../description.schema.json
# WooCommerce's Store API, which needs no key.
QHANDL: /wp-json/wc/store/v1/products
KEY: search
PARAM: {per_page: 100}          # the most that the API gives
PAGES: page
MARKERS:
  - '/plugins/woocommerce/|content="WooCommerce\b|\bwoocommerce-(?:no-js|js|page)\b|/wc/store/'
  - 'class="[^"]*\bwoocommerce\b|\bwc_add_to_cart_params\b'
NEXT:
  # A search leaves variations out. They are fetched where their prices differ.
  - - '/products/?\?'
    - json: "[?prices.price_range && variations].id"
      filter: {prefix: "?type=variation&per_page=100&parent="}
  - - '[?&]rest_route='
    - json: "[?prices.price_range && variations].id"
      filter: {prefix: "?rest_route=/wc/store/v1/products&type=variation&per_page=100&parent="}
POLICY:
  /products:
    # Such a product's own price is only its cheapest variation's, which may be sold out.
    ROWS: {json: "[?!(prices.price_range && variations)]"}
    name:                       # names are HTML, with entities
      - {json: "variation && join(' - ', [name, variation])", then: {css: body}}
      - {json: name, then: {css: body}}
    variant: {json: "variation || null", then: {css: body}}
    url: {json: permalink}
    price:                      # amounts are whole numbers of the currency's minor unit
      - {json: "[prices][?currency_minor_unit == `2`].price", filter: {scale: -2}}
      - {json: "[prices][?currency_minor_unit == `0`].price", filter: {scale: 0}}
      - {json: "[prices][?currency_minor_unit == `1`].price", filter: {scale: -1}}
      - {json: "[prices][?currency_minor_unit == `3`].price", filter: {scale: -3}}
      - {json: "[prices][?currency_minor_unit == `4`].price", filter: {scale: -4}}
    regular_price:
      - {json: "[prices][?currency_minor_unit == `2`].regular_price", filter: {scale: -2}}
      - {json: "[prices][?currency_minor_unit == `0`].regular_price", filter: {scale: 0}}
      - {json: "[prices][?currency_minor_unit == `1`].regular_price", filter: {scale: -1}}
      - {json: "[prices][?currency_minor_unit == `3`].regular_price", filter: {scale: -3}}
      - {json: "[prices][?currency_minor_unit == `4`].regular_price", filter: {scale: -4}}
    currency: {json: prices.currency_code}
    availability: {json: "is_on_backorder && 'BackOrder' || is_in_stock"}
    brand: {json: "brands[0].name", then: {css: body}}
    sku: {json: sku}
    image: {json: "images[0].src"}
