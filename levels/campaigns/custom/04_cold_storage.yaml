version: 1
physics:
  crawl: true
  crawl_height: 0.45
