"""Networks, the Lightning module, augmentation, MLflow and export."""
