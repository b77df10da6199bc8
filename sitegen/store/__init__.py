"""What a build keeps on disk: the private ledger, the cache and the site's files."""
