"""The level model, legends, file formats, projects and the shipped campaigns."""
