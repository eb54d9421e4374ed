"""The sentences under a table or figure: what was measured, and each reason to read with care."""
