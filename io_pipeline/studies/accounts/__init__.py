"""Unraveling the web of disinformation: 45 features of an account, and detection of unseen campaigns."""
