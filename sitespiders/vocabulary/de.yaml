# German. en.yaml explains each concept, and docs/languages.md the notation.

# Prices
price: [preis]
price_lead_in: [ab, nur, uvp]
price_follower: [netto, brutto, inkl, exkl, zzgl]
price_range: [bis]
starting_from: [ab]
label_filler: [war, sie]
not_a_label: [nicht mitglied*]
current_price: [jetzt, nur, unser preis, sonderpreis, aktueller, brutto, mit (mwst|ust)]
current_price_after: [brutto]
former_price: [uvp, statt, vorher, bisher, ursprünglich*, alter, regulärer, normalpreis,
  listenpreis, streichpreis, ehemalig*]
former_price_after: [uvp]
saving: [spar(en|st|), ersparnis, rabatt]
saving_after: [gespart, rabatt, sparen]
unit_price: [grundpreis, (kilo|liter|meter)-preis]
per: [pro]
per_after: [je]
per_period: [im]
measure: [qm]
instalment: [finanzierung, monatlich, ratenkauf, ratenzahlung, monatsrate]
instalment_after: [mtl, monatlich]
period: [monat]
member_price: [clubpreis, (kunden|club)karte, mit (gutschein|code) (*), mitglieder*]
member_price_after: [für mitglieder, mit (*) (*) (coupon|code|*karte)]
shipping: [versand(kosten)]
shipping_after: [versand*]
free: [gratis, kostenlos*, (versand|versandkosten|porto|fracht|kosten|)frei]
tax: [mwst, ust]
including: [inkl]
excluding: [exkl, ohne]
plus: [zzgl]
before_tax: [netto(preis)]
before_tax_after: [netto]
other_amount: [gebraucht ab, <several> (stück|stk|) für, ab <several> st*, pfand]
other_amount_after: [pfand]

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
