"""Files that list the labelled faces of many photos, a module for each family of formats."""
