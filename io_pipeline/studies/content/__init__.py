"""Content-based features predict social media influence operations."""
