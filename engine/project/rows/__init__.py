"""The rows of a `for_each` table, each as a spec of its own."""
