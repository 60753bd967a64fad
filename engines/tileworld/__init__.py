"""`tileworld`: two agents gather coins that expire."""
