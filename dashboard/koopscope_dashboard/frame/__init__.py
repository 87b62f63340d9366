"""What stands around every page: the sidebar, the header's tools and the pinned result."""
