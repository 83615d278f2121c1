"""A study's own effects and tests, and the rule that concludes from them."""
