"""Running a page's scripts in Chromium. Only `middleware` and `executable` import no Playwright."""
