"""Matrices in a byte a number, and the largest of them, which has a row for each token."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

BYTE = 127
_ROWS = 4096  # At a time, to spare memory.


def in_steps(matrix: Array, most: int = BYTE) -> tuple[Array, Array]:
    """Whole numbers from `-most` to `most`, and the scale of each row."""
    rows = matrix.astype(np.float32)
    scales = np.maximum(np.abs(rows).max(axis=1), 1e-12) / most
    return np.round(rows / scales[:, None]).astype(np.int8), scales


def write_table(matrix: Array, path: Path) -> None:
    with path.open("wb") as file:
        for at in range(0, len(matrix), _ROWS):
            steps, scales = in_steps(matrix[at : at + _ROWS])
            records = np.empty(len(steps), _record(matrix.shape[1]))
            records["steps"], records["scale"] = steps, scales
            file.write(records.tobytes())


def read_rows(path: Path, width: int, ids: Array) -> Array:
    """Read, not mapped: around each row that is touched, a system may map a megabyte."""
    record, data = _record(width), bytearray()
    with path.open("rb", buffering=0) as file:
        for id_ in ids.ravel().tolist():
            file.seek(id_ * record.itemsize)
            data += file.read(record.itemsize)
    records = np.frombuffer(data, record).reshape(ids.shape)
    return np.asarray(records["steps"] * records["scale"][..., None], np.float32)


def _record(width: int) -> np.dtype[Any]:
    return np.dtype([("scale", "<f4"), ("steps", "i1", (width,))])
