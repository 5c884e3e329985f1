# Chinese. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [有(货|貨), 现货, 現貨]
out_of_stock: [缺(货|貨), 无货, 無貨, 没(有)货, 售罄, 售完, 已下架]
pre_order: [预售, 預購]
discontinued: [停产]
condition_new: [全新]
condition_used: [二手]
condition_refurbished: [翻新]
