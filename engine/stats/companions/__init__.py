"""Other replication criteria, shown beside the prior predictive check."""
