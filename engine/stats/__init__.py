"""The statistics: arrays in, frozen dataclasses out. No files, text or figures."""
