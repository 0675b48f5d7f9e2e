"""Pixels as a PNG, with the standard library alone: Python in the browser has no pillow."""

import base64
import struct
import zlib

import numpy as np
from numpy.typing import NDArray


def data_url(rgba: NDArray[np.uint8]) -> str:
    height, width, _ = rgba.shape
    rows = np.insert(rgba.reshape(height, -1), 0, 0, axis=1)  # each starts with "no filter"
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0),  # 8 bits, RGBA
        b"IDAT" + zlib.compress(rows.tobytes(), 1),
        b"IEND",
    )
    png = b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"
