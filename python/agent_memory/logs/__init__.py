"""Reading DSH's session logs."""
