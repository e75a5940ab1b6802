"""Principal components of face images."""
