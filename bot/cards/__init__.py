"""A result to a card. The wording of results lives here."""
