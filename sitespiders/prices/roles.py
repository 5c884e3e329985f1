"""What the words around an amount say that it is, in the main shopping languages."""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache


class Role(StrEnum):
    CURRENT = "current"
    FORMER = "former"
    SAVING = "saving"
    UNIT = "unit"
    INSTALMENT = "instalment"
    MEMBER = "member"
    SHIPPING = "shipping"
    BEFORE_TAX = "before tax"
    SECOND_HAND = "second hand"
    OTHER = "other"


_TAX = (
    r"(?:vat|tax(?:es)?|gst|mwst|ust|btw|iva|tva|moms|mva|dph|kdv|alv|pdv|ндс|áfa|φπα|pvm|pvn"
    r"|ddv|ддс|пдв)"
)
_MEASURE = (
    r"(?:kg|kilo\w*|g|gr|gramm?s?|lbs?|pound|oz|ounce|fl\.? ?oz|l|lt|ltr|lit(?:er|re|ro)|[mc]l"
    r"|m|m2|m²|met(?:er|re|ro)|sq\.? ?\w+|ft|foot|count|ct|wash|sheet|serving|кг|л"
    r"|min|minute|qm|litr\w*|mètre|quilo|chilo|dose|load|tablet|capsule|100 ?(?:g|ml))"
)
_PERIOD = (
    r"(?:mo|mth|month|wk|week|fortnight|day|mois|monat|mes|mês|mese|maand|mnd|mån|md|kk|měs\w*"
    r"|mies\w*|мес\w*)"
)
# Each pattern is a label that ends close before the amount. The one that starts first wins.
_BEFORE = {
    Role.FORMER: r"was|before|previous(?:ly)?|original(?:ly)?|orig|regular(?:ly)?|reg|old|list"
    r"|rrp|msrp|srp|m\.?r\.?p|(?<!our )retail|compare[d]?(?: at| to)?|normal(?:ly)?|usually"
    r"|typical|don't pay|valued? at|market price|uvp|statt|vorher|bisher|ursprünglich\w*|alter"
    r"|regulärer|au lieu de|avant|ancien|conseillé|barré|habituel|antes|anterior|pvpr|harga (?:awal"
    r"|normal|asli)|listino"
    r"|anziché|invece di|adviesprijs|ord|ordinarie|tidigare|før|førpris|vejl|veil|původn\w+"
    r"|běžná|regularna|katalogowa|najniższa cena.{0,40}|lowest price.{0,30}|старая|было"
    r"|prix (?:public|initial|normal|de base)|precio (?:normal|habitual)|prezzo (?:pieno"
    r"|consigliato)"
    r"|normalpre?is|listenpreis|streichpreis|ehemalig\w*|normaal|oude|eerder|norm|ovh|eredeti|régi"
    r"|poprzedni\w*|stara|przed obniżką|vechi|prp|eski|piyasa|tavahind|стара|обычная|giá gốc"
    r"|förr|αρχική τιμή|iepriekš|sena kaina|alkuperäinen|normaalihinta|előző|pôvodn\w+|redovna"
    r"|原价|原價|市场价|定価|参考価格|通常価格|정가",
    Role.SAVING: r"κερδίζετε|όφελος|έκπτωση|ietaupi\w*|sutaup\w+|ušteda|prihranek|ušetríte|"
    r"sav(?:e|ings?|ed)(?: up to| of)?|discount(?: of)?|rebate|coupon|voucher"
    r"|cashback|spar(?:en|st|a)?|ersparnis|rabatt?|[ée]conomi[sz]\w+|économie|remise|réduction"
    r"|ahorr\w+|descuento|desconto|risparmi\w*|sconto|bespaar\w*|korting|ušetříte|sleva"
    r"|oszczędzasz|экономия|скидка|выгода|节省|立省|poupa\w*|hemat|voordeel|säästä\w*|megtakarítás"
    r"|indirim"
    r"|kazancınız|zniżka|rabat|úspora|reducere|знижка|割引|할인액|적립금?",
    Role.UNIT: r"(?:kilo|liter|meter|enhets?|jämför|sammenlignings)-?(?:pris|preis|prijs)"
    r"|(?:kilo|litra|yksikkö)hinta|cena jednostkowa|(?:měrná|jednotková) cena|egységár"
    rf"|unit price(?=:)|(?:al|za|за|le|pr\.?) (?:1 ?)?{_MEASURE}|price ?/ ?{_MEASURE}"
    rf"|grundpreis|jmf|prix au \w+|(?:per|pro|par|por) {_MEASURE}"
    rf"|1 ?{_MEASURE} ?=",
    Role.INSTALMENT: r"\d+ ?[x×](?: sem juros| sans frais)?(?: de)?|(?:payments?|install?ments?)"
    r"(?: of| from)?|monthly|financ\w+|finanzierung|monatlich|mensualités?(?: de)?|fois(?: de)?"
    r"|cuotas(?: sin inter[eé]s)?(?: de)?|parcelas(?: de)?|rate (?:da|di)|raty?|splátky|emi|taksit"
    r"|в кредит|рассрочк\w+|ratenkauf|ratenzahlung|monatsrate|delbetal\w+|maandelijks"
    r"|rata(?: już| mensile)?|havi|részlet\w*|mensualidades(?: de)?|meses(?: sin intereses)? de"
    r"|per (?:month|maand)|lease|leasing|月々|月額|分期|trả góp",
    Role.MEMBER: r"(?<!non-)(?<!non )(?<!no )(?<!nicht-)(?<!非)(?:members?(?:'s?)?(?: only| pay)?"
    r"|club(?:card|preis)?|loyalty|vip|prime|(?:kunden|club)karte|carte(?: de)? fidélité|soci"
    r"|trade (?:account|customers?)|wholesale|student|leden(?:prijs)?|klub\w*|jäsen\w*|(?:по"
    r"|с) (?:\w+ )?карт(?:е|ой)|(?:con|com|z) (?:\w+ )?"
    r"(?:tarjeta|cupón|cupom|kartą|kodem)|(?:mit|avec le|met) (?:gutschein|code)(?: \w+)?"
    r"|subscri\w+(?: (?:&|and) save)?|autoship|with (?:code|coupon|card)(?: \w+)?|mitglieder\w*"
    r"|adhérents?|s[oó]cios?|medlem\w*|会员价?|會員價?|会員(?:価格)?|회원가)",
    Role.SHIPPING: r"(?<!free )(?:shipping|delivery|postage|freight)(?: costs?| fee| charge)?"
    r"|p&p|versand(?:kosten)?|livraison|frais de port|env[ií]o|frete|portes|spedizione"
    r"|verzendkosten|frakt|fragt|dostawa|wysyłka|doprava|kargo"
    r"|доставка|משלוח|送料|运费|배송비",
    Role.BEFORE_TAX: r"veroton|km-ta|χωρίς φπα|"
    rf"(?:ex|excl?|excluding|exkl|ekskl|without|ohne|sin|senza|bez|без|be|brez|sem"
    rf"|sans|utan|uden|uten|zonder|before)\.? ?{_TAX}|iva (?:esclusa|no incl\w*)"
    r"|netto(?:preis)?|nettó|ht|hors taxes?|fără tva|kdv hariç|税抜き?|税別|本体|未稅",
    Role.SECOND_HAND: r"(?:used|refurbished|pre-owned|open[- ]box|gebraucht|b-ware|occasion"
    r"|reconditionné|usad[oa]|usato)(?! (?:from|ab|dès|desde))",
    Role.OTHER: r"(?:used|refurbished|new) from|gebraucht ab|occasion dès|last sold(?: for)?"
    r"|trade[- ]in|rent(?:al)?"
    r"|(?<!of )(?<!\d)(?:[2-9]|\d{2,}) (?:for"
    r"|or more|für|pour|(?:stück|stk|pcs|units) ?(?:für|for))"
    r"|ab (?:[2-9]|\d{2,}) st\w*|(?:cart|basket|bag) total"
    r"|over|above|under|orders?(?: of)?|spend|up to|minimum|deposit|pfand|subtotal|worth"
    r"|estimated?|(?:starting|opening) bid|gift ?wrap\w*|warranty|earn|dès|supérieure? à"
    r"|superior(?:es)? a|acima de|oltre|boven|över"
    r"|powyżej|nad|(?:frei|kostenlos\w*|gratis|gratuite?|offerte|free)\b.{0,25}\b(?:ab|from|vanaf"
    r"|(?:à|a) partir de|desde|od|från|fra)|éco-?part\w*|dont",
    Role.CURRENT: r"kampanj\w*|tilbud\w*|tarjous\w*|akčn[íá]|τελική τιμή|verollinen|"
    r"now|sale|special|our price|your price|you pay|current|today|deal|offer|final"
    r"|jetzt|nur|unser preis|sonderpreis|aktueller|maintenant|ahora|oferta|por|agora|ora|nu|voor"
    r"|nå|nyt|acum|сейчас|teraz|nyní|现价|售价|販売価格|판매가|ttc|brutto|iva incl\w*|kdv dahil"
    r"|税込み?"
    rf"|(?:inc|incl|including|inkl|with|mit|con|com|su|s|с)\.? ?{_TAX}",
}
_AFTER = {
    Role.FORMER: r"(?:rrp|msrp|uvp|value|retail)\b(?!.{0,9}\d)",
    Role.SAVING: r"(?:off|savings?|discount|cashback|rebate|gespart|rabatt|sparen|korting"
    r"|de (?:réduction|remise|descuento|desconto)|di sconto)\b(?!:)|引き",
    Role.UNIT: rf"(?:ttc ?)?(?:/|per |pro |je |par |por |le |al |za |a ) ?(?:\d+ ?)?{_MEASURE}\b",
    Role.INSTALMENT: rf"(?:/|per |a |an |pro |im |par |al |por |p/|в ) ?{_PERIOD}\b"
    r"|(?:monthly|p/?m|mtl|monatlich|měsíčně|miesięcznie|mensu\w+|mensil\w|sem juros"
    r"|mesačne|havonta|lunar|maandelijks)\b|[x×] ?\d+\b",
    Role.MEMBER: r"(?:for (?:\w+ )?members|(?:when|if) you (?:sign|log|join|subscribe)"
    r"|members? (?:only|price)|with (?:\w+ )?(?:club)?card|with code"
    r"|clubcard|für mitglieder|(?:with|after|mit|avec|con|met|z) (?:\w+ ){0,2}(?:coupon|voucher"
    r"|code"
    r"|rebate|membership|subscription|\w*karte|carte|tarjeta|kartą|kodem)|(?:по|с) карт(?:е|ой)"
    r"|(?:para|pour les|voor|för|per i) (?:s[oó]cios|adhérents|membres|leden|medlemmar"
    r"|soci))\b(?!.{0,3}\d)",
    Role.SHIPPING: r"(?:for )?(?:shipping|delivery|postage|versand\w*|de (?:env[ií]o|livraison))"
    r"\)?\.?$",
    Role.BEFORE_TAX: r"(?:ex|excl?|excluding|exkl|ekskl|zzgl|plus|\+|without|ohne|sin|senza|bez"
    rf"|без|be|brez|sem|utan|uden|uten|before)\.? ?(?:\d+ ?% )?{_TAX}\b|(?:net(?:to)?|ht"
    r"|hors taxes?|iva esclusa|iva no incl\w*)\b"
    r"|税抜|税別|\+ ?税|\+ ?áfa|fără tva|alv\.? 0",
    Role.OTHER: r"(?:or more|and (?:up|over|above)|gift ?card|voucher|pfand|d'achats?|d'éco)\b"
    r"|以上|(?:with|after) (?:\w+ )?trade|(?:deposit|down|statiegeld|pant|de consigne)\b",
    Role.CURRENT: rf"(?:inc|incl|including|inkl|con|com|s|с)\.? ?(?:\d+ ?% )?{_TAX}\b"
    r"|(?:ttc|brutto|gross|iva incl\w*)\b|税込",
}
# What may stand between a label and its amount.
_FILLER = (
    r"(?:\W{0,3}(?:\b|(?=価))(?:price|pricing|prix|preis|precio|preço|prezzo|prijs|pris|cena|цена"
    r"|価格|is|was"
    r"|war|of|at|from|ab|od|от|da|de|sie|du|only|just|\d+ ?%))*\W{0,5}$"
)
_USUALLY_AFTER = frozenset({Role.BEFORE_TAX, Role.UNIT, Role.INSTALMENT, Role.CURRENT})
LABEL_LENGTH = 48


@lru_cache(maxsize=1)
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    before, after = (
        "|".join(f"(?P<{role.name}>{words})" for role, words in table.items())
        for table in (_BEFORE, _AFTER)
    )
    return (
        re.compile(rf"(?<![a-zà-ÿа-я])(?:{before}){_FILLER}"),
        re.compile(rf"[ *(,.]{{0,3}}(?:{after})"),
    )


def roles_between(gaps: Sequence[str]) -> list[Role | None]:
    """The role of each amount, given the text before the first, between them and after the last."""
    roles: list[Role | None] = []
    label = role_before(gaps[0])
    for index, gap in enumerate(gaps[1:], 2):
        suffix = role_after(gap)
        next_label = role_before(gap) if index < len(gaps) else None
        # The same words can't both close one amount and open the next.
        if suffix and suffix is next_label:
            if suffix in _USUALLY_AFTER and label is None and ":" not in gap:
                next_label = None
            else:
                suffix = None
        roles.append(suffix if label in (None, Role.CURRENT) and suffix else label)
        label = next_label
    return roles


@lru_cache(maxsize=4096)
def role_before(text: str) -> Role | None:
    if text.endswith("-") and text[-2:-1] in ("", " ", "("):
        return Role.SAVING
    if text.rstrip().endswith("+") and text.replace(" ", "") != "1+":
        return Role.OTHER
    found = _patterns()[0].search(text[-LABEL_LENGTH:].lower()) if text else None
    return Role[found.lastgroup] if found and found.lastgroup else None


@lru_cache(maxsize=4096)
def role_after(text: str) -> Role | None:
    found = _patterns()[1].match(text[:LABEL_LENGTH].lower().rstrip()) if text else None
    return Role[found.lastgroup] if found and found.lastgroup else None
