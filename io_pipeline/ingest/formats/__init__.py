"""The formats that are recognised. Each is a declaration here, and a file in sql/staging/."""
