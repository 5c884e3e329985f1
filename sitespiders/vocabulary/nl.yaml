# Dutch. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [op voorraad, leverbaar]
out_of_stock: [uitverkocht, niet (meer|direct|) (op voorraad|leverbaar|beschikbaar|verkrijgbaar),
  <start> verkocht <end>, geen voorraad, niet (meer) te bestellen]
back_order: [in nabestelling]
discontinued: [uit (het) assortiment]
stock_label: [voorraad]
answer_no: [nee]
condition_new: [nieuw(e)]
condition_used: [gebruikt*, tweedehands]
