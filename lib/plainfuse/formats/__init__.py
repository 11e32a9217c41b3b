"""A document's file as passages, and back. Nothing else knows about markup."""
