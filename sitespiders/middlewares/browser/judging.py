"""Whether a rendered page is all that the shop meant to show."""

from scrapy import Request
from scrapy.http import HtmlResponse

from sitespiders.middlewares.browser.shortfalls import BROKE_OFF, UNSETTLED
from sitespiders.middlewares.browser.steps import SAYS_NO_RESULTS, Steps, emptiness
from sitespiders.outcomes import PageError, Status
from sitespiders.spiders.failures import PageRefused


def judge(page: HtmlResponse, request: Request, steps: Steps) -> bool:
    """Flag or refuse what went wrong, and say whether another try might give more."""
    traffic = steps.traffic
    if not (traffic.failures or traffic.doubt or steps.missed_wait):
        return False
    seems = emptiness(page)
    shows_prices = seems.status == Status.LAYOUT_CHANGED
    # Without what RENDER waits for, its prices may be placeholders.
    is_unready = steps.missed_wait and shows_prices and not steps.is_detail
    failure = traffic.failures[-1] if traffic.failures else None
    if failure is None and (is_unready or not (shows_prices or seems == SAYS_NO_RESULTS)):
        failure = traffic.doubt
    is_blank = steps.missed_wait and seems.status == Status.FAILED and _is_first(request)
    if is_unready or (is_blank and not failure):
        raise PageRefused(*(failure or _missed(steps)))
    if failure is None:
        return False
    page.flags.append(UNSETTLED)
    request.meta[UNSETTLED] = failure
    return failure.status == Status.FAILED and (BROKE_OFF in page.flags or not shows_prices)


def _is_first(request: Request) -> bool:
    """A later page may be blank because the results have run out."""
    return not (request.meta.get("page") or request.meta.get("depth"))


def _missed(steps: Steps) -> PageError:
    cause = f"{steps.render.wait!r} did not appear within {steps.timeout:g} s"
    return PageError(Status.TIMED_OUT, cause)
