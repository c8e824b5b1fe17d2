"""From the masters to what students get: notebooks, bundle and book."""
