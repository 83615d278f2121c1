"""Reading data files into summaries. pandas is imported only when a file is read."""
