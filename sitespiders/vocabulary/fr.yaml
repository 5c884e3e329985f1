# French. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [en stock, disponible(s)]
out_of_stock: [rupture, épuisé*, indisponible(s), (non|pas|plus) (disponible*|en stock),
  hors stock, bientôt disponible, (vente|annonce|offre) (est) (terminée|expirée),
  <start> vendu <end>, n'est plus (en vente|vendu*|proposé*), victime de son succès]
pre_order: [pré-command*]
back_order: [(disponible) sur commande, en (cours de) réappro*]
discontinued: [n'est plus (fabriqué*|commercialisé*)]
answer_no: [non]
condition_new: [neuf, neuve]
condition_used: [occasion, comme neuf]
condition_refurbished: [reconditionné*, remis à neuf]
condition_damaged: [endommagé*]
