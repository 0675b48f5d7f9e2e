"""Drives the forms of 09_your_data in a browser."""

import io

import pandas as pd

NAME = "09_your_data"


def finish(reader):
    """Wait for the forms to get their replies, and then for the figures."""
    reader.tab.wait_for_function("!document.querySelector('.mdreg-form[aria-busy=true]')")
    return reader.settle()


def upload(reader, *files, field="upload"):
    reader.tab.locator(f"input[name={field}]").set_input_files(files)
    return finish(reader)


def choose(reader, name, label):
    reader.tab.locator(f"select[name={name}]").select_option(label=label)
    return finish(reader)


def download_predictions(reader):
    _, content = reader.download(reader.tab.get_by_role("button", name="Download the predictions"))
    return pd.read_csv(io.BytesIO(content))
