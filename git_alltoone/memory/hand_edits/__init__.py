"""What was done to the files by hand, as records. It is where the lines differ from the listing.

No merge makes them differ, so this needs no history. A tag comes from the content, and any clone that meets
the same edit gives it the same record.
"""
