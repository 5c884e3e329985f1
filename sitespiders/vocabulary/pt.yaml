# Portuguese. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [em (estoque|stock), disponível]
out_of_stock: [esgotad(o|a)(s), indispon(í|i)vel, não (está) disponível,
  (sem|fora de) (estoque|stock), <start> vendido <end>, fora de linha, não temos ... estoque]
pre_order: [pré-venda]
back_order: [sob encomenda]
discontinued: [descontinuado]
condition_new: [nov(o|a)]
condition_used: [usad(o|a)(s), como nov(o|a), seminov(o|a)]
condition_refurbished: [recondicionad*]
