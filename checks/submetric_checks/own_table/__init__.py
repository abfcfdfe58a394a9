"""A user's table with an id column, from CSV or a workbook: people, or a model's scores."""
