"""What shops write on buttons and over sections. Each pattern is for lower-case text."""

import re

BUY = re.compile(
    r"^\W*(?:add (?:\w+ )?to (?:\w+ )?(?:cart|basket|bag|trolley|order)|buy(?: it)?(?: now)?$"
    r"|pre-?order(?: now)?$|order now|in den (?:warenkorb|einkaufswagen)|zum warenkorb hinzu"
    r"|(?:jetzt |sofort-?)?kaufen$|ajouter au panier|j'achète|acheter|achat immédiat"
    r"|(?:añadir|agregar) a\w* (?:\w+ )?(?:carr|cesta|bolsa)|comprar|adicionar (?:ao|à) "
    r"|aggiungi al carrello|acquista|(?:toevoegen aan|in) (?:\w+ )?winkel|bestel(?:len| nu)$"
    r"|lägg (?:till )?i (?:varu|kund)|köp$|legg i handle|kjøp$|læg i |tilføj til kurv|køb$"
    r"|lisää ostoskoriin|(?:dodaj )?do koszyka|kup teraz|(?:\w+ )?do košík|koupit|kúpiť|kosárba"
    r"|adaug[aă] [îi]n co|sepete ekle|(?:προσθήκη )?στο καλάθι|(?:добавить )?в корзину|купит[ьи]"
    r"|купи$|kupi$|(?:dodaj )?[uv] (?:košaric|korp)|(?:ielikt|pievienot) groz|pirkt|į krepšelį"
    r"|lisa (?:ostu)?korvi|thêm vào giỏ|mua ngay|beli|أضف|הוס\w+ לסל"
    r"|カートに(?:入れる|追加)|加入购物车|加入購物車|立即[购購][买買]|장바구니|구매하기|바로 ?구매)"
)
# Offered in place of a buy button.
NOTIFY = re.compile(
    r"\W*(?:(?:notify|alert|e-?mail) me\W*$|(?:notify|alert|e-?mail|tell|let) me .*(?:stock|availab"
    r"|back)|join (?:the |our )?wait(?:ing)? ?list|(?:mich )?benachrichtigen\W*$|bei verfügbarkeit"
    r"|benachrichtig\w+ .*(?:verfügbar|lieferbar)|(?:m'alerter|m'avertir|me prévenir|prévenez-moi"
    r"|alertez-moi|être (?:alerté|averti|prévenu))(?:\W*$|.*(?:dispon|stock))"
    r"|(?:avise-me|av[ií]s[ae]n?me|avvisami)(?:\W*$|.*(?:dispon|chegar|stock))"
    r"|houd mij op de hoogte"
    r"|bevaka\W*$|powiadom.* dost[eę]p|hlídat dostupnost|gelince haber ver"
    r"|(?:сообщить|уведомить|узнать) о (?:поступлении|наличии)|повідомити про наявність"
    r"|再?入荷(?:お知らせ|通知)|到货通知|貨到通知|재입고 ?알림)"
)
SUGGESTIONS = re.compile(
    r"(?:\w+ ){0,4}(?:related|similar|recommend|also (?:like|bought|viewed|need|love|be inter)"
    r"|m(?:ay|ight) (?:like|need)|bought together|goes well|pairs? (?:well )?with|instead\b"
    r"|alternatives|accessories|recently viewed|complete the look|more from|other products"
    r"|best ?sellers|ähnliche|kunden kauften|zubehör|passt dazu|auch (?:gefallen|interess)"
    r"|similaires|associés|aimerez|accessoires|relacionad|similares|también|também|correlati"
    r"|simili|gerelateerde|vergelijkbare|liknande|relaterade|podobne|podobné|související"
    r"|replacement model|successor|nachfolge|stattdessen|plutôt|interesar|interessar|piacer"
    r"|alternati|polecane|benzer|anderen bekeken|príslušenstvo|похожие|рекомендуем|関連商品"
    r"|おすすめ)"
)
LISTING = re.compile(
    r"(?:\d+ \w+\W+)?(?:sort(?:ed)? by|sort ?:|order by|sortier|trier par|ordenar|ordina per"
    r"|sorteren|sorteer|sortera|sortuj|řadit|seřadit|sırala|сортир|並び替え|排序"
    r"|showing (?:all )?\d"
    r"|(?:search )?results for|\d+ ?- ?\d+ of (?:over )?\d"
    r"|\(?[\d,.]+ (?:results|products|items found"
    r"|ergebnisse|produkte|treffer|résultats|produits|resultados|productos|produtos|prodotti"
    r"|producten|produkter|товар))"
)
PRICE_ON_REQUEST = re.compile(
    r"price (?:up)?on (?:request|application)|(?:call|contact us|log ?in|sign in) (?:for|to see)"
    r" (?:the )?pric|preis auf anfrage|prix sur demande|consultar precio"
    r"|(?:call|contact|ask)(?: us)? for a quot|^(?:prix\W+)?(?:sur devis|nous consulter)"
    r"|^p\.?o\.?a\.?$|precio a consultar"
    r"|pris på (?:förfrågan|forespørsel)|zapytaj o cenę|cena na (?:dotaz|vyžádání)|fiyat sorunuz"
    r"|sob consulta|prezzo su richiesta|prijs op aanvraag|цена по запросу"
)
PRICE_WORD = re.compile(
    r"pri[cxsj]|pre[icçtțz]|cen[ay]|cijena|hin[td]|kaina|\bár|fiyat|harga|giá|цен|ціна|τιμή|מחיר"
    r"|سعر"
    r"|ราคา|[价價価]|가격|\b(?:from|only|just|buy|new|each|desde|vanaf|från|à partir|a partir)\b"
)
