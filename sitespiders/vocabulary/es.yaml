# Spanish. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [en stock, disponible(s), en existencia(s), hay existencias]
out_of_stock: [agotad(o|a)(s), sin (stock|existencias|disponibilidad), no (está) disponible(s),
  fuera de stock, no hay (stock|existencias), <start> vendido <end>, (ya) no está a la venta]
pre_order: [pre-venta]
back_order: [bajo pedido]
discontinued: [descatalogado]
condition_new: [nuev(o|a)]
condition_used: [usad(o|a)(s), segunda mano, como nuev(o|a), seminuev(o|a)]
condition_refurbished: [reacondicionad*]
condition_damaged: [dañado]
