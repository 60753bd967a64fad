"""Measurements of the real window. Run each as a module, on a display: `python -m studio.benchmarks.launch`."""
