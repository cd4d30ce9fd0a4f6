"""What an input or a result can be: how it is made plain, encoded, compared and shown."""
