# The analysis.
