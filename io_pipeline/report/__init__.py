"""The HTML report, and exports for spreadsheets and Gephi."""
