"""From a table's rows to the participants who are analysed."""
