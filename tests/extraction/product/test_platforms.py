"""Buy boxes in the manner of common shop software, without markup. Written from memory of
their default themes, not saved from a live shop."""

import pytest
from scrapy.http import HtmlResponse

from sitespiders import read_product
from tests.extraction.product.pages import page, tiles

# Each sells at 45.00, reduced from 60.00, under the code K-17.
BUY_BOXES = {
    "Shopify": """<p class=product__sku><span class=visually-hidden>SKU:</span>K-17</p>
        <div class="price price--large price--on-sale price--show-badge"><div
        class=price__container>
        <div class=price__regular><span class=visually-hidden>Regular price</span>
        <span class="price-item price-item--regular">£45.00 GBP</span></div>
        <div class=price__sale><span class=visually-hidden>Regular price</span>
        <span><s class="price-item price-item--regular">£60.00 GBP</s></span>
        <span class=visually-hidden>Sale price</span>
        <span class="price-item price-item--sale">£45.00 GBP</span></div></div>
        <span class="badge price__badge-sale">Sale</span>
        <span class="badge price__badge-sold-out">Sold out</span></div>
        <button name=add><span>Add to cart</span></button>""",
    "WooCommerce": """<p class=price><del aria-hidden=true><span
        class="woocommerce-Price-amount amount">
        <bdi><span>£</span>60.00</bdi></span></del>
        <span class=screen-reader-text>Original price was: £60.00.</span><ins><span class=amount>
        <bdi><span>£</span>45.00</bdi></span></ins>
        <span class=screen-reader-text>Current price is: £45.00.</span></p>
        <button name=add-to-cart>Add to basket</button><div class=product_meta>
        <span class=sku_wrapper>SKU: <span class=sku>K-17</span></span>
        <span class=posted_in>Category: <a href=/c/kettles>Kettles</a></span></div>""",
    "Magento": """<div class=product-info-price><div class="price-box price-final_price">
        <span class=special-price><span class=price-label>Special Price</span>
        <span class="price-wrapper price-including-tax"><span class=price>£45.00</span></span>
        <span class="price-wrapper price-excluding-tax"><span
        class=price>£37.50</span></span></span>
        <span class=old-price><span class=price-container><span
        class=price-label>Regular Price</span>
        <span class=price-wrapper><span class=price>£60.00</span></span></span></span></div>
        <div class="stock available"><span>In stock</span></div>
        <div class="product attribute sku"><strong>SKU</strong><div
        class=value>K-17</div></div></div>
        <ul class=prices-tier><li>Buy 5 for <span class=price>£40.00</span> each</li></ul>
        <button id=product-addtocart-button><span>Add to Cart</span></button>""",
    "PrestaShop": """<div class=product-prices><div class=product-discount>
        <span class=regular-price>60,00 €</span></div><div class="product-price h5 has-discount">
        <div class=current-price><span class=current-price-value>45,00 €</span>
        <span class="discount discount-amount">Économisez 15,00 €</span></div></div>
        <p class=price-ecotax>Dont 0,50 € d'éco-participation</p></div>
        <button class=add-to-cart><i
        class=material-icons>shopping_cart</i> Ajouter au panier</button>
        <div class=product-reference><label>Référence </label><span>K-17</span></div>""",
    "Salesforce": """<div class=product-number>Item No. <span class=product-id>K-17</span></div>
        <div class=prices><div class=price><span><del><span class="strike-through list">
        <span class=value><span class=sr-only>Price reduced from</span> £60.00
        <span class=sr-only>to</span></span></span></del>
        <span class=sales><span class=value>£45.00</span></span></span></div></div>
        <button class=add-to-cart disabled>Add to Cart</button>""",
    "BigCommerce": """<div class=productView-price>
        <div class="price-section price-section--withoutTax non-sale-price--withoutTax">Was:
        <span class="price price--non-sale">£60.00</span></div>
        <div class="price-section price-section--withoutTax">
        <span class=price-label style="display: none;"></span><span
        class=price-now-label>Now:</span>
        <span class="price price--withoutTax">£45.00</span></div>
        <div class="price-section price-section--saving"><span class=price>(You save</span>
        <span class="price price--saving">£15.00</span><span class=price>)</span></div></div>
        <dl><dt>SKU:</dt><dd>K-17</dd></dl><input type=submit value="Add to Cart">""",
    "OpenCart": """<ul
        class=list-unstyled><li>Product Code: K-17</li><li>Reward Points: 400</li></ul>
        <ul class=list-unstyled><li><span style="text-decoration: line-through;">£60.00</span></li>
        <li><h2>£45.00</h2></li><li>Ex Tax: £37.50</li><li>Price in reward points: 400</li>
        <li>10 or more £40.00</li></ul><button id=button-cart>Add to Cart</button>""",
    "Shopware": """<p class="product-detail-price with-list-price">45,00 €*</p>
        <span class=product-detail-list-price-wrapper><span class=list-price-price>60,00 €*</span>
        <span class=list-price-percentage>(25% gespart)</span></span>
        <div class=product-detail-price-unit>Inhalt: 0.5 Liter (90,00 €* / 1 Liter)</div>
        <button class=btn-buy>In den Warenkorb</button>
        <div><span>Produktnummer:</span> <span>K-17</span></div>""",
    "utility classes": """<div class="flex gap-2"><p class="text-sm line-through">£60.00</p>
        <p class="text-3xl font-bold">£<!-- -->45.00</p></div><p class=text-sm>SKU K-17</p>
        <button class="rounded disabled:opacity-50">Add to bag</button>""",
}


@pytest.mark.parametrize("platform", BUY_BOXES)
def test_a_reduced_product(platform):
    body = f"<div>{BUY_BOXES[platform]}</div><section><h2>More</h2>{tiles()}</section>"
    (found,) = read_product(page(body))
    assert (found.price, found.regular_price, found.sku) == (45, 60, "K-17")
    assert found.availability in (None, "InStock")


@pytest.mark.parametrize(
    ("body", "heading", "is_product"),
    [
        ("single-product", "<h1>Urn</h1>", True),
        ("", '<h1 class="product_title entry-title">Urn</h1><p class="price"></p>', True),
        ("", '<h1>Urn</h1><p class="price_color">&nbsp;</p><p>Unavailable</p>', True),
        ("archive", '<h1 class="woocommerce-products-header__title">Urn</h1>', False),
        ("", '<h1 class="product-title">Urn</h1>', False),
    ],
)
def test_a_product_without_a_price_is_no_category(body, heading, is_product):
    html = f'<title>Urn</title><body class="{body}"><div>{heading}</div><h2>More</h2>{tiles()}'
    offers = read_product(HtmlResponse("https://shop.example/urn", body=html.encode()))
    assert [(offer.name, offer.price) for offer in offers] == [("Urn", None)] * is_product
