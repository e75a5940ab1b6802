"""Reading and writing images, video, landmark files, tables and saved models."""
