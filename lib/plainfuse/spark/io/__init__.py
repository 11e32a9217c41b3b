"""Any input as a DataFrame of our columns."""
