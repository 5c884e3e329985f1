"""The commands of a process that Scrapyd started. Besides Scrapy's `list`, it runs only `crawl`."""
