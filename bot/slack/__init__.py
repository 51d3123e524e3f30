"""The Slack door: Bolt listeners, Block Kit and delivery."""
