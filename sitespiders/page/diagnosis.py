"""Says why a page gave nothing, so that an honest "no results" is never confused with a fault."""

import re
from itertools import islice

from scrapy.http import Response

from sitespiders import limits
from sitespiders.outcomes import PageError, Status
from sitespiders.page.class_names import names_say
from sitespiders.page.document import Page
from sitespiders.page.elements import NON_TEXT_TAGS, Element, iter_lineage
from sitespiders.page.price_tags import PAYABLE_ROLES, count_signed_amounts, looks_like_money
from sitespiders.page.shown_text import ElementTest, get_spaced_text
from sitespiders.page.visibility import is_hidden
from sitespiders.prices.amounts import find_amounts, plain_text
from sitespiders.prices.locales import conventions
from sitespiders.prices.parsing import roles_of
from sitespiders.prices.roles import Role

BLANK_WHEN_RENDERED = PageError(Status.FAILED, "even in Chromium the page has hardly any text")
NO_SUCH_PAGE = PageError(Status.FAILED, "the shop says that there is no such page")

MAX_NOTICE_TEXT = 1_000
MAX_SHELL_TEXT = 100
# A wall has little to say, though its scripts may be long.
MAX_WALL_BYTES = 300_000
MAX_WALL_TEXT = 2_000
MAX_WALL_LINKS = 40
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
_BUY = r"add to (?:cart|basket|bag)"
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
_OUT_OF_ORDER = re.compile(
    r"maintenance|temporarily unavailable|something went wrong|an error (?:has )?occurred"
    r"|(?:server|database|fatal) error|try again later|wartung|mantenimiento|manuten[zç]|onderhoud",
    re.IGNORECASE,
)
_JSON_PRICE = re.compile(r'"[^"]*(?:price|amount|cost)[^"]*"\s*:\s*"?[^\d",}{\[]{0,4}[1-9]', re.I)


def find_block(page: Page) -> PageError | None:
    """Return the error for a page that is worthless whatever the rules are."""
    if _is_bot_wall(page):
        return PageError(Status.BLOCKED, "the shop answered with a bot wall")
    return None


def find_truncation(page: Page) -> PageError | None:
    """Return the error for a page of which only the start was read."""
    if "cut" in page.response.flags:
        return PageError(Status.FAILED, "the page was cut at PAGE_MAX_BYTES")
    if not page.is_json and _measure_last_depth(page) > limits.PAGE_MAX_NESTING:
        limit = f"the limit of {limits.PAGE_MAX_NESTING:,} elements"
        return PageError(Status.FAILED, f"the page is nested deeper than {limit}")
    return None


def explain_empty(page: Page) -> PageError:
    """Return the cause for a page on which the rules found nothing."""
    if page.is_json:
        return _explain_empty_json(page)
    start = page.response.text[:1000].strip()
    if not start or start[0] in "{[" or "\0" in start:
        return PageError(Status.FAILED, "the answer is empty, broken or not text")
    prices = count_prices(page)
    # Beside prices, the "no matches" of a side column is a filter's and not the search's.
    if says_no_results(page, lambda element: bool(prices) and element.tag == "aside"):
        return PageError(Status.NO_RESULTS, "")
    if prices:
        shown = "a price" if prices == 1 else f"{prices} prices"
        return PageError(
            Status.LAYOUT_CHANGED, f"the page shows {shown} but the rules found nothing"
        )
    if is_soft_404(page):
        return NO_SUCH_PAGE
    if len(text := page.main_text) < MAX_NOTICE_TEXT and _OUT_OF_ORDER.search(text):
        return PageError(Status.FAILED, "the shop says that it is out of order")
    if len(text) < MAX_SHELL_TEXT and page.get_elements("script"):
        if "rendered" in page.response.flags:
            return BLANK_WHEN_RENDERED
        return PageError(Status.FAILED, "the page has scripts but little text; it may need RENDER")
    return PageError(Status.NO_RESULTS, "the page has no rows and no prices")


def count_prices(page: Page) -> int:
    """Count the amounts outside menus and banners that look like the price of something."""
    if page.is_json:
        return len(_JSON_PRICE.findall(page.response.text))
    text = page.main_text
    spans = find_amounts(text, conventions(None), None)
    return sum(
        role in (*PAYABLE_ROLES, Role.FORMER, Role.BEFORE_TAX) and looks_like_money(text, span)
        for span, role in zip(spans, roles_of(text, spans), strict=True)
    )


def is_bot_wall(response: Response) -> bool:
    """Tell whether a challenge or a refusal came in place of the page that was asked for."""
    return _is_bot_wall(Page(response))


def says_no_results(page: Page, skip: ElementTest | None = None) -> bool:
    """Tell whether the page says that the search found nothing, outside the parts to `skip`."""
    if not page.is_html:
        return False
    text = get_spaced_text(
        page.root, 50_000, lambda part: _is_beside_results(part) or bool(skip and skip(part))
    )
    text = plain_text(text)
    # Among rows of prices the words are more likely a widget's, unless they head the page.
    if _count_offers(text) > MAX_SUGGESTIONS:
        text = " | ".join(_list_headings(page))
    return bool(re.search(_NO_RESULTS, text.lower()))


def is_soft_404(page: Page) -> bool:
    """Tell whether the page's title or main heading says that there is no such page."""
    return page.is_html and any(re.search(_NOT_FOUND, text) for text in _list_headings(page))


def _is_bot_wall(page: Page) -> bool:
    body = page.response.body
    if len(body) > MAX_WALL_BYTES or body.count(b"<a ") > MAX_WALL_LINKS or not page.is_html:
        return False
    text = plain_text(get_spaced_text(page.root, MAX_WALL_TEXT, is_hidden))
    if len(text) >= MAX_WALL_TEXT or _count_offers(text):
        return False
    headings = _list_headings(page)
    if any(re.search(f"{_WALL_HEADING}|{_WALL_WORDING}", heading) for heading in headings):
        return True
    # Under a heading of its own, a page with more to say only has a captcha in some form.
    if len(text) > 600 and len(headings) > 1:
        return False
    has_form = page.root.xpath("//input[@type='email']|//textarea")
    if re.search(_WALL_WORDING, text.lower()) and not has_form:
        return True
    return len(text) < 300 and any(script in body for script in _WALL_SCRIPTS)


def _explain_empty_json(page: Page) -> PageError:
    data = page.data
    if isinstance(data, dict) and (error := data.get("errors") or data.get("error")):
        return PageError(Status.FAILED, f"the shop answered with an error: {str(error)[:200]}")
    if count_prices(page):
        return PageError(
            Status.LAYOUT_CHANGED, "the answer holds prices but the rules found nothing"
        )
    return PageError(Status.NO_RESULTS, "")


def _count_offers(text: str) -> int:
    """Count the signs that something is for sale: prices and buy buttons."""
    return count_signed_amounts(text) + len(re.findall(_BUY, text.lower()))


def _list_headings(page: Page) -> list[str]:
    """Return the title and the main headings that are shown, in lower case."""
    shown = (
        get_spaced_text(heading, 300)
        for heading in islice(page.get_elements("h1"), 3)
        if not any(box.tag in NON_TEXT_TAGS or is_hidden(box) for box in iter_lineage(heading))
    )
    return [text[:300].lower().replace("’", "'") for text in (page.title, *shown)]


def _is_beside_results(element: Element) -> bool:
    """Tell whether the element may keep a "no results" of its own ready, as a search box does."""
    if element.tag in ("nav", "footer", "select", "dialog") or is_hidden(element):
        return True
    names = f"{element.get('class', '')} {element.get('id', '')}"
    return element.tag != "body" and names_say(names, "search_widget")


def _measure_last_depth(page: Page) -> int:
    """Return the depth of the last element, which is where a parser that gave up stopped."""
    depth, element = 1, page.root
    while (element := next(element.iterchildren(reversed=True), None)) is not None:
        depth += 1
    return depth
