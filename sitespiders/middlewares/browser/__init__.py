"""Running a page's scripts in Chromium. Only `finding` and `shortfalls` import no Playwright."""
