"""Samples, networks, losses, the Lightning module and MLflow. A training ends at float weights."""
