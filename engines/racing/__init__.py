"""`racing`: a car on a track of square pieces, seen from above."""
