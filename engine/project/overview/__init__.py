"""What a project adds up to: the overview and summary.csv."""
