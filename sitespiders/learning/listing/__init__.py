"""Learns a shop's rules from one page of its results. docs/contributing.md has the method."""

from sitespiders.learning.listing.css_selectors import find_unique_css
from sitespiders.learning.listing.learner import LearntListing, learn, learn_listing
from sitespiders.learning.listing.unusable_pages import CannotLearn, NeedsRendering

__all__ = [
    "CannotLearn",
    "LearntListing",
    "NeedsRendering",
    "find_unique_css",
    "learn",
    "learn_listing",
]
