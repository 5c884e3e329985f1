"""Pages that answer with status 200 and yet hold nothing: walls, empty searches, dead ends."""

import re
from collections.abc import Callable
from itertools import islice

from lxml.html import HtmlElement
from scrapy.http import Response

from sitespiders.page.document import html_root, text_of, title_of
from sitespiders.page.text import UNSHOWN_TAGS, is_hidden

# A wall has little to say, though its scripts may be long.
_WALL_MAX_BYTES = 300_000
_WALL_MAX_TEXT = 2_000
_WALL_MAX_LINKS = 40
_WALL_HEADING = (
    r"^(?:just a moment|one more step|attention required|access (?:to this page has been )?denied"
    r"|pardon our interruption|robot check|robot or human|security check(?:point)?|captcha"
    r"|(?:human|bot) verification|request (?:rejected|blocked)|(?:403 )?forbidden|ddos-guard"
    r"|too many requests|zugriff verweigert|accès refusé|acceso denegado|доступ ограничен)"
    r"(?:\W*$|\W* [|–-] )"
)
_WALL_WORDING = (
    r"(?:verify(?:ing)?|confirm|prove|make sure)(?: that)? you(?: are|'re) (?:a |not a )?(?:human"
    r"|robot|bot)|are you (?:a )?(?:human|robot)\?|checking (?:your browser|if the site connection)"
    r"|unusual (?:traffic|activity)|automated (?:access|requests|traffic)|you have been blocked"
    r"|(?:enter|type) the characters you see|press (?:&|and) hold|think you were a bot"
    r"|enable javascript and cookies to continue|enable js and disable any ad ?blocker"
    r"|incapsula incident|complete the (?:security check|captcha)|kein roboter|ein mensch sind"
    r"|pas un robot|êtes (?:un )?humain|no (?:eres|es) un robot|eres (?:un )?humano|geen robot"
    r"|non (?:sei|essere) un robot|não é um robô|nie jesteś robotem|вы не робот"
    r"|ロボットではない|人机验证|安全验证|滑动验证"
)
_WALL_SCRIPTS = (
    b"_cf_chl_opt",
    b"captcha-delivery.com",
    b"px-captcha",
    b"/errors/validateCaptcha",
    b"_Incapsula_Resource?CWUDNSAI",
    b"_Incapsula_Resource?SWUDNSAI",
    b"AwsWafIntegration",
    b"bm-verify",
    b"/.well-known/sgcaptcha",
    b"anubis_challenge",
)
_FOR_SALE = r"[$€£¥₹] ?\d|\d ?(?:€|zł|kr\b|kč|₽|円)|add to (?:cart|basket|bag)"
MAX_SUGGESTIONS = 24
_NO_RESULTS = (
    r"\bno (?:search |matching |exact )?(?:results?|matches|hits)\b"
    r"|nothing (?:was )?(?:found|match)"
    r"|\bno (?:matching )?(?:products?|items?|records?|articles?|offers?|listings?) (?:\w+ ){0,2}"
    r"(?:found|match)|there (?:are|is) no products?(?! in (?:the|your))|(?<![\d.,])\b0 (?:search )?"
    r"(?:results?|matches|hits|(?:products?|items?) (?:found|match)|treffer|ergebnisse|résultats?"
    r"|resultados?|risultati|resultaten)\b|found (?:0|no|nothing)\b"
    r"|(?:not|n't|unable to) (?:find|match|return|yield) (?:any|a match|results|products)"
    r"|keine (?:passenden )?(?:such)?(?:treffer|ergebnisse|resultate)|nichts gefunden"
    r"|keine (?:passenden )?(?:produkte|artikel) (?:\w+ )?gefunden|aucun résultat|pas de résultat"
    r"|aucun (?:produit|article) (?:ne correspond|trouvé|n'a été trouvé)|sin resultados"
    r"|no (?:se (?:han? )?|hemos )?encontra\w+ (?:ningún|resultados|productos)|no hay resultados"
    r"|ningún resultado|nenhum (?:resultado|produto (?:foi )?encontrado)|não encontramos"
    r"|sem resultados|nessun (?:risultato|prodotto trovato)|non ha prodotto risultati"
    r"|geen (?:zoek)?resultaten|geen (?:producten|artikelen) gevonden|niets gevonden"
    r"|inga (?:sök)?(?:resultat|träffar)|inga produkter (?:hittades|matchade)|ingen (?:resultater"
    r"|treff)|ei (?:haku)?tuloksia|brak wyników|nie znale(?:ziono|źliśmy)|žádné výsledky"
    r"|nic jsme nenašli|nebyl\w? nalezen|nincs találat|niciun rezultat|(?:sonuç|ürün) bulunamadı"
    r"|δεν βρέθηκαν|ничего не (?:найдено|нашлось|нашли)|товары не найдены|нічого не знайдено"
    r"|لا توجد نتائج|không tìm thấy"
    r"|見つかりませんでした|該当する商品[がは](?:ありません|ございません)"
    r"|没有找到|未找到|找不到|검색 ?결과가 없"
)
_WIDGETS = r"auto-?(?:complete|suggest)|predictive|typeahead|dropdown|modal|popup|mini-?cart"
_NOT_FOUND = (
    r"^(?:error |fehler |erreur |oops\W+)?404(?:\W*$|\W+(?:error|page|not|seite|fehler)\b| [|–-] )"
    r"|\b(?:error|fehler|erreur|erro|errore|ошибка) 404|\bnot found(?:\W*$|\W* [|–-] )"
    r"|(?:page|product|item) (?:\w+ ){0,5}(?:not|n't|cannot|no longer) (?:be )?(?:found|exists?)"
    r"|(?:can't|cannot|couldn't|could not|can not) (?:seem to )?find (?:that|the|this|what)"
    r"|page (?:is )?(?:unavailable|not available|missing)|nothing (?:was )?found"
    r"|nicht gefunden|existiert nicht|seite gibt es (?:\w+ )?nicht|introuvable|non trouvée?"
    r"|n'existe (?:pas|plus)"
    r"|no encontrad[oa]|não encontrad[oa]|non trovat[oa]|niet gevonden|hittades inte"
    r"|kunde inte hittas|ikke (?:fundet|funnet)|ei löy(?:dy|tynyt)|nie (?:znaleziono|istnieje)"
    r"|nie została znaleziona|nenalezen\w*|nem található|bulunamadı|не найден\w?|не знайдено"
    r"|見つかりません|(?:页面|商品)不存在|找不到|찾을 수 없"
)


def is_bot_wall(response: Response) -> bool:
    """Is this a challenge or a refusal in place of the page that was asked for?"""
    body = response.body
    if len(body) > _WALL_MAX_BYTES or body.count(b"<a ") > _WALL_MAX_LINKS:
        return False
    root = html_root(response)
    if root is None:
        return False
    text = _shown_text(root, _WALL_MAX_TEXT, _is_unshown)
    if len(text) >= _WALL_MAX_TEXT or re.search(_FOR_SALE, text):
        return False
    headings = _headings(root)
    if any(re.search(f"{_WALL_HEADING}|{_WALL_WORDING}", heading) for heading in headings):
        return True
    # Under a heading of its own, a page with more to say only has a captcha in some form.
    if len(text) > 600 and len(headings) > 1:
        return False
    if re.search(_WALL_WORDING, text) and not root.xpath("//input[@type='email']|//textarea"):
        return True
    return len(text) < 300 and any(script in body for script in _WALL_SCRIPTS)


def says_no_results(response: Response) -> bool:
    """Does the page tell the shopper that the search found nothing?"""
    root = html_root(response)
    if root is None:
        return False
    text = _shown_text(root, 50_000, _is_beside_results)
    # Among rows of prices the words are more likely a widget's, unless they head the page.
    if len(re.findall(_FOR_SALE, text)) > MAX_SUGGESTIONS:
        text = " | ".join(_headings(root))
    return bool(re.search(_NO_RESULTS, text))


def is_soft_404(response: Response) -> bool:
    """Does the page's title or main heading say that there is no such page?"""
    root = html_root(response)
    return root is not None and any(re.search(_NOT_FOUND, each) for each in _headings(root))


def _headings(root: HtmlElement) -> list[str]:
    shown = (
        heading
        for heading in islice(root.iter("h1"), 3)
        if not any(map(_is_unshown, (heading, *heading.iterancestors())))
    )
    title = " ".join(root.findtext("head/title", "").split()) or title_of(root)
    return [_plain(text[:300]) for text in (title, *map(text_of, shown))]


def _shown_text(root: HtmlElement, enough: int, is_skipped: Callable[[HtmlElement], bool]) -> str:
    """The start of the page's text, in lower case."""
    pieces: list[str] = []
    pending: list[HtmlElement | str] = [root]
    while pending and enough > 0:
        node = pending.pop()
        if isinstance(node, str):
            pieces.append(" ".join(node.split()))
            enough -= len(pieces[-1])
        elif not is_skipped(node):
            for child in reversed(node):
                pending += child.tail or "", child
            pending.append(node.text or "")
    return _plain(" ".join(filter(None, pieces)))


def _is_unshown(node: HtmlElement) -> bool:
    if not isinstance(node.tag, str) or node.tag in UNSHOWN_TAGS or is_hidden(node):
        return True
    return not {"hidden", "hide", "d-none"}.isdisjoint(node.get("class", "").split())


def _is_beside_results(node: HtmlElement) -> bool:
    """Search boxes and filters keep a "no results" message of their own ready."""
    if _is_unshown(node) or node.tag in ("nav", "footer", "select", "dialog"):
        return True
    names = f"{node.get('class', '')} {node.get('id', '')}".lower()
    return node.tag != "body" and bool(re.search(_WIDGETS, names))


def _plain(text: str) -> str:
    return text.lower().replace("’", "'")
