"""Render pages in Chromium. Only `middleware` and `executable` import no Playwright."""
