<?xml version="1.0"?>
<rss xmlns:g="http://base.google.com/ns/1.0" version="2.0"><channel><title>My shop</title><item>
<g:id>K-1</g:id><title>Kettle</title><description>Quiet</description><g:price>30.00 GBP</g:price>
<g:sale_price>25.00 GBP</g:sale_price><g:gtin>4548736132580</g:gtin><g:condition>new</g:condition>
<g:shipping><g:country>GB</g:country><g:price>4.95 GBP</g:price></g:shipping>
<g:tax><g:country>US</g:country><g:rate>8.25</g:rate></g:tax><!-- new -->
<g:cost_of_goods_sold>11.00 GBP</g:cost_of_goods_sold>
<g:auto_pricing_min_price>20.00 GBP</g:auto_pricing_min_price></item></channel></rss>
