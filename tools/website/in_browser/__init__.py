"""What runs in the reader's browser, on Pyodide. It imports only NumPy and the files in SHIPPED."""

SHIPPED = [
    "helpers._checks",
    "helpers.plots",
    "helpers.sliders.pointer",
    "helpers.sliders.stand_in",
    "helpers.sliders.styles",
    "helpers.sliders.svg",
    "helpers.words",
]
