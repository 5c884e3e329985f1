"""Running a description's rules on a page."""
