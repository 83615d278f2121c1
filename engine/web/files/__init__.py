"""The files that the page can reach: specs on disk, uploads and saved studies."""
