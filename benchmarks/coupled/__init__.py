"""Whole coupled iterations through the mapper, and the mapping on several ranks."""
