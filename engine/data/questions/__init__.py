"""What a file leaves open, and so has to be asked."""
