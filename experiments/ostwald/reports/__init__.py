"""Each run's report.html: one page that needs no network."""
