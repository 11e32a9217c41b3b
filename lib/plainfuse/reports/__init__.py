"""What people read: the pages of `report` and `audit`, exported tables, and the account and picture of `explain`."""
