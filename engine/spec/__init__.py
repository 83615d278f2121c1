"""Reading a spec: YAML with positions, validated against the schema."""
