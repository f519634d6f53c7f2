"""The file that holds a model's networks as OpenVINO graphs. It is derived from a model file, and can be deleted."""

import zipfile
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from toxoscope.io.atomic import atomic_write
from toxoscope.models.config import ModelConfig

CONVERTER_VERSION = 4  # increase it when a network's code, the conversion or ModelConfig changes
ENCODING_TABLE_SIZE = 2**16


class Graph(Struct, frozen=True):
    """A network in OpenVINO's intermediate representation."""

    xml: bytes
    weights: bytes


class ModelGraphs(Struct, frozen=True):
    """One detection model. Each network is an index into `ConvertedBundle.graphs`."""

    config: ModelConfig
    detector: int
    outline_head: int
    classifier: int


class ConvertedBundle(Struct, frozen=True):
    """The conversion of one model file.

    Attributes:
        source_digest: The model file's SHA-256.
        encoding_table: float32 network inputs for equally spaced transmittances from 0 to `max_transmittance`.
    """

    converter_version: int
    source_digest: str
    primary: ModelGraphs
    gray: ModelGraphs | None
    quality_net: int | None
    graphs: list[Graph]
    encoding_table: Annotated[bytes, Meta(min_length=4 * ENCODING_TABLE_SIZE, max_length=4 * ENCODING_TABLE_SIZE)]
    max_transmittance: float


def write_converted_file(bundle: ConvertedBundle, path: Path) -> None:
    """Write `bundle` as MessagePack in a ZIP archive, for its checksum. Decompression would slow the start."""
    with atomic_write(path) as temporary_path, zipfile.ZipFile(temporary_path, "w") as archive:
        archive.writestr(zipfile.ZipInfo("bundle.msgpack"), msgspec.msgpack.encode(bundle))


def read_converted_file(path: Path, source_digest: str) -> ConvertedBundle | None:
    """Return the bundle at `path`; None if it is missing, damaged, outdated, or not converted from `source_digest`."""
    try:
        with zipfile.ZipFile(path) as archive:
            bundle = msgspec.msgpack.decode(archive.read("bundle.msgpack"), type=ConvertedBundle)
    except Exception:  # the file system, zipfile and msgspec each raise their own types
        return None
    return bundle if (bundle.converter_version, bundle.source_digest) == (CONVERTER_VERSION, source_digest) else None
