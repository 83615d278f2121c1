"""The hypothesis language, from text to the matrices R, r, S and s."""
