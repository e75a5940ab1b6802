"""What the pipeline's studies compute and draw. Each module's `study` gives one section of the report."""
