"""`textclf evaluate`: the whole pipeline on a user's own file, and the report of it."""
