"""Pictures as SVG, with NumPy alone: for panels, the lab, and Python in a browser."""
