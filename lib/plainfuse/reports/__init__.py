"""What people read: the report page, and the account and picture of `explain`."""
