"""The course as a static book that works from a folder, with no network.

`site` drives the rest: `chapter` makes a page of a notebook, with `text`, `formulas` and
`outputs`; `links` ties the pages together; `search` lists their passages.
"""
