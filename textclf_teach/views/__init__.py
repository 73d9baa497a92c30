"""The four stages' results, laid out as tables and worked formulas. No scores are made here."""
