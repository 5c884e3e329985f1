# Romanian. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [(în|in) stoc]
out_of_stock: [(stoc) epuizat*, indisponibil*, nu (este|e) (în|in) stoc, lipsă stoc]
