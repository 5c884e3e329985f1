# Chinese. en.yaml explains each concept, and docs/languages.md the notation.

# Prices
price: [价(格), 價(格)]
not_a_label: [非会员(价), 非會員(價)]
current_price: [现价, 售价]
former_price: [原价, 原價, 市场价]
saving: [节省, 立省]
instalment: [分期]
member_price: [会员(价), 會員(價)]
shipping: [运费]
free: [包邮]
before_tax: [未稅]

# Stock and condition
in_stock: [有(货|貨), 现货, 現貨]
out_of_stock: [缺(货|貨), 无货, 無貨, 没(有)货, 售罄, 售完, 已下架]
pre_order: [预售, 預購]
discontinued: [停产]
condition_new: [全新]
condition_used: [二手]
condition_refurbished: [翻新]
