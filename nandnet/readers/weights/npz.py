"""NumPy's archives of arrays. Nothing is unpickled."""

from __future__ import annotations

import io
import zipfile
from typing import Any

import numpy as np

from nandnet.base.errors import LimitError, NandnetError
from nandnet.base.source import Source
from nandnet.ir.model import Model
from nandnet.readers.options import ReadOptions
from nandnet.readers.weights.layers import MAX_BYTES_PER_GATE, SparseRows
from nandnet.readers.weights.named import read_named

MAX_ARRAYS = 100_000
MAX_NAMES = 1 << 20


def read(source: Source, options: ReadOptions) -> Model:
    limit = MAX_BYTES_PER_GATE * options["max_gates"]
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            members = archive.infolist()
            if len(members) > MAX_ARRAYS or sum(member.file_size for member in members) > limit:
                message = f"{source.name} unpacks to more than {limit:,} bytes or {MAX_ARRAYS:,} arrays"
                raise LimitError(message, hint="--max-gates raises the limit on bytes")
            entries = {each.filename.removesuffix(".npy"): _value(archive, each) for each in members}
        for k in [name.removeprefix("indptr_") for name in entries if name.startswith("indptr_")]:
            parts = (entries.pop(f"{part}_{k}") for part in ("data", "indices", "indptr", "shape"))
            entries[f"weights_{k}"] = SparseRows(*parts)
    except LimitError:
        raise
    except Exception as error:  # a damaged archive can raise nearly anything
        hint = "save plain arrays of numbers, as in np.savez(file, W1=W1, b1=b1); objects are never unpickled"
        raise NandnetError(f"cannot read {source.name} as .npz: {str(error)[:100]}", hint=hint) from None
    return read_named(entries, options)


def _value(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Any:
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others unpack without bound
        raise ValueError("it is compressed in a way that NumPy never uses")
    array = np.lib.format.read_array(archive.open(member), allow_pickle=False)
    if array.dtype.kind == "U" and array.ndim < 2 and array.size <= MAX_NAMES:
        return array.tolist()
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{member.filename} holds values of type {array.dtype}")
    return array
