"""Files to articles, sentences and words; the on-disk Whoosh index; phrase queries; the worker pool."""
