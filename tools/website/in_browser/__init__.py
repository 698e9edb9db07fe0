"""What runs in the reader's browser, on Pyodide. It imports only NumPy and the files in SHIPPED."""

SHIPPED = [
    "helpers._checks",
    "helpers.plots",
    "helpers.sliders.pointer",
    "helpers.drawing.stand_in",
    "helpers.drawing.styles",
    "helpers.drawing.svg",
    "helpers.words",
]
