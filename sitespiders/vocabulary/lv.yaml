# Latvian. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [noliktavā, ir pieejams]
out_of_stock: [nav (pieejam*|noliktavā), izpārdots]
