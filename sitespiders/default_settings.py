"""The defaults of our own settings, and where ours differ from Scrapy's. See docs/reference.md."""

import sys

from sitespiders import __version__, limits

DESCRIPTIONS_DIR = "descriptions"
DESCRIPTION_FUNCTIONS: dict[str, str] = {}
ALLOW_PRIVATE = False
AFFILIATE: dict[str, dict[str, str]] = {}
AUTO_REPAIR = False
CHROMIUM_PATH = None
DEFAULT_CURRENCY = None
GUARD_ALL_SPIDERS = False
LOG_SUMMARY = True
PAGE_MAX_BYTES = limits.PAGE_MAX_BYTES
RATES_URL = None  # the ECB's, for runs that read public shops in several currencies

HTTPCACHE_ENABLED = True
HTTPCACHE_EXPIRATION_SECS = 600
HTTPCACHE_DIR = None  # the user's cache folder
HTTPCACHE_MAX_BYTES = limits.HTTPCACHE_MAX_BYTES

SERVE_MAX_SEARCHES = limits.SERVE_MAX_SEARCHES
SERVE_TIMEOUT = limits.SERVE_TIMEOUT_SECONDS
SERVE_TOKEN = None  # or SITESPIDERS_TOKEN in the environment

# Politeness. A description's DELAY, CONCURRENCY and TIMEOUT take the place of the last three.
USER_AGENT = f"sitespiders/{__version__} (price comparison)"
ROBOTSTXT_OBEY = True
DOWNLOAD_DELAY = 1
CONCURRENT_REQUESTS_PER_DOMAIN = 2
DOWNLOAD_TIMEOUT = 10

CONCURRENT_REQUESTS = 200
RETRY_TIMES = 3
RETRY_GIVE_UP_LOG_LEVEL = "INFO"
RETRY_PRIORITY_ADJUST = 0
SCHEDULER_MEMORY_QUEUE = "scrapy.squeues.FifoMemoryQueue"
SCHEDULER_DISK_QUEUE = "scrapy.squeues.PickleFifoDiskQueue"

TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
DOWNLOAD_VERIFY_CERTIFICATES = True
METAREFRESH_MAXDELAY = 3  # a slower refresh is a reload or a log-out, not a redirect
REFERRER_POLICY = "same-origin"
REDIRECT_MAX_TIMES = limits.MAX_REDIRECTS
DOWNLOAD_HANDLERS = {"data": None, "file": None, "ftp": None, "s3": None}
# PAGE_MAX_BYTES cuts a large page; these would refuse it whole.
DOWNLOAD_MAXSIZE = 0
DOWNLOAD_WARNSIZE = 0

DOWNLOADER_MIDDLEWARES = {
    "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,
    "sitespiders.middlewares.session.SessionMiddleware": 60,
    "sitespiders.middlewares.credentials.CredentialsMiddleware": 70,
    "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware": 80,
    "sitespiders.middlewares.guard.AddressGuardMiddleware": 90,
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "sitespiders.middlewares.robots.RobotsMiddleware": 100,
    "scrapy.downloadermiddlewares.retry.RetryMiddleware": None,
    "sitespiders.middlewares.retry.TimeoutRetryMiddleware": 550,
    "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware": None,
    "scrapy.downloadermiddlewares.httpcache.HttpCacheMiddleware": None,
    "sitespiders.middlewares.cache.page_cache.CacheMiddleware": 900,
    "sitespiders.middlewares.browser.middleware.RenderMiddleware": 905,
    "sitespiders.middlewares.body_limit.BodyLimitMiddleware": 910,
    "sitespiders.middlewares.pacing.PacingMiddleware": 950,
}
ITEM_PIPELINES = {
    "sitespiders.pipelines.clean.CleanPipeline": 100,
    "sitespiders.pipelines.duplicates.DuplicatesPipeline": 200,
    "sitespiders.pipelines.affiliate.AffiliatePipeline": 300,
    "sitespiders.pipelines.history.HistoryPipeline": 800,
    "sitespiders.pipelines.report.ComparePipeline": 900,
    "sitespiders.pipelines.item_count.ItemCountPipeline": sys.maxsize,  # after any that drops
}
EXTENSIONS = {
    "sitespiders.runner.outputs.OutputCheck": 480,
    "sitespiders.runner.jobdir.Job": 490,
    "sitespiders.runner.result.ResultCollector": 500,
    "sitespiders.scrapyd.job.JobRecorder": 510,
}

FEED_EXPORT_ENCODING = "utf-8"
FEED_EXPORTERS = {
    "csv": "sitespiders.pipelines.exporters.CsvExporter",
    "json": "sitespiders.pipelines.exporters.JsonExporter",
    **dict.fromkeys(
        ("jsonlines", "jsonl", "jl"), "sitespiders.pipelines.exporters.JsonLinesExporter"
    ),
    "marshal": "sitespiders.pipelines.exporters.MarshalExporter",
    "xlsx": "sitespiders.pipelines.exporters.XlsxExporter",
    "xml": "sitespiders.pipelines.exporters.XmlExporter",
}
FEED_STORAGES = {
    **dict.fromkeys(("", "file", "stdout"), "sitespiders.runner.feeds.LocalFeedStorage"),
    **dict.fromkeys(("ftp", "ftps"), "sitespiders.runner.feeds.FTPFeedStorage"),
    "gs": "sitespiders.runner.feeds.GCSFeedStorage",
    "s3": "sitespiders.runner.feeds.S3FeedStorage",
}

LOG_FORMATTER = "sitespiders.runner.logs.QuietLogFormatter"

# Measured to save CPU.
CONCURRENT_ITEMS = 16
WARN_ON_GENERATOR_RETURN_VALUE = False
