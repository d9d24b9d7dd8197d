"""Runs the notebooks that the arguments name, and prints as JSON the text and the number of plots of each."""

import json
import sys

import nbclient
import nbformat


def shown(path):
    notebook = nbclient.execute(nbformat.read(path, as_version=4), timeout=170)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return {
        "text": "".join(output.get("text", "") for output in outputs),
        "plots": sum("image/png" in output.get("data", {}) for output in outputs),
    }


json.dump({name: shown(f"{name}.ipynb") for name in sys.argv[1:]}, sys.stdout)
