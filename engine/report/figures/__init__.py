"""Figures drawn from a result, as SVG."""
