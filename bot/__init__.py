"""evalbot. These modules are internal: its interface is commands, JSON, settings and routes."""
