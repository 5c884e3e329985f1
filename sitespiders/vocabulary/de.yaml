# German. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [(auf|an|am) lager, lagernd, lieferbar(e|er|es|), verfügbar(e|er|es|), vorrätig,
  versandfertig]
out_of_stock: [ausverkauft*, vergriffen*,
  nicht (mehr|sofort|online|) (verfügbar|lieferbar|vorrätig|erhältlich|lagernd),
  nicht (mehr|sofort|online|) (auf|an|am) lager, (bald|demnächst|in kürze) wieder,
  wieder (lieferbar|verfügbar) ab, angebot (ist|wurde|) beendet, <start> verkauft <end>,
  nicht (mehr) bestellbar, (derzeit|zurzeit|momentan|leider|aktuell) nicht (mehr) zur verfügung,
  kein bestand]
pre_order: [vorbestell*]
back_order: [nachbestellt, im zulauf]
discontinued: [nicht mehr (im sortiment|hergestellt)]
stock_label: [(lager)bestand]
answer_no: [nein]
condition_new: [neu(ware)]
condition_used: [gebraucht*, wie neu, b-ware]
condition_refurbished: [(general)überholt*, wiederaufbereitet*]
condition_damaged: [defekt*, beschädigt*]
