"""Resonances of expanding circle maps, after Wormell."""
