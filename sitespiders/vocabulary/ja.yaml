# Japanese. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [在庫(あり|有)]
out_of_stock: [在庫(切れ|なし|がありません), 売(り)切(れ), 品切(れ), 完売, 入荷待ち]
pre_order: [予約(受付|販売|商品)]
back_order: [(お)取(り)寄せ]
discontinued: [販売終了, 生産終了]
condition_new: [新品]
condition_used: [中古]
condition_refurbished: [整備済]
