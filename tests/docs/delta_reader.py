"""Reads the changed samples of a delta as docs/delta-format.md specifies them, with no part of the library."""
import json
import struct
from collections.abc import Iterator
from typing import NamedTuple

from world_reader import CHANNELS, Chunk, Cursor, Json, Key, decompress, signed, unpack_chunk, verify, xxh3

TERRAIN, GROUND, CHANGES = 3, 5, 6
IS_PACKED, HAS_BEFORE = 2, 4
BLANKS = {"height": bytes(4), "hole": b"\0", "water": struct.pack("<f", -3e38), "flow": b"\0", "sediment": b"\0",
          "paint": bytes(8), "cleared": bytes(4), "density": struct.pack("<f", -65536), "voxel paint": bytes(8)}
CAVE_GRID = {"lattice": {"chunk_cells": 16}}


class Change(NamedTuple):
    """One sample, or one stump. In an update, `before` is zeros."""
    plane: str
    sample: int
    before: bytes
    after: bytes


def read_frames(data: bytes) -> Iterator[tuple[int, bytes]]:
    cursor = Cursor(data[:-8])
    verify(cursor.take(8) == b"LOAMDLT2" and struct.pack("<Q", xxh3(cursor.data)) == data[-8:], "the delta")
    while not cursor.is_at_end():
        kind, size = cursor.unpack("BI")
        content = cursor.take(size)
        yield kind & 127, decompress(content[4:], *struct.unpack("<I", content[:4])) if kind & 128 else content


def stump_changes(felled: bytes, regrown: bytes) -> Iterator[Change]:
    yield from (Change("stumps", stump, b"", b"felled") for stump, in struct.iter_unpack("<I", felled))
    yield from (Change("stumps", stump, b"felled", b"") for stump, in struct.iter_unpack("<I", regrown))


def differences(before: Chunk, after: Chunk) -> Iterator[Change]:
    for plane, blank in BLANKS.items():
        size = len(blank)
        count = max(len(chunk.planes.get(plane, b"")) for chunk in (before, after)) // size
        old, new = (chunk.planes.get(plane, blank * count) for chunk in (before, after))
        for i in range(count):
            place = slice(i * size, (i + 1) * size)
            if old[place] != new[place]:
                yield Change(plane, i, old[place], new[place])
    were, are = ({stump for stump, in struct.iter_unpack("4s", chunk.planes.get("stumps", b""))}
                 for chunk in (before, after))
    yield from stump_changes(b"".join(are - were), b"".join(were - are))


def read_plane(cursor: Cursor, plane: str, has_before: bool) -> Iterator[Change]:
    indices: list[int] = []
    while (run := (cursor.varint(), cursor.varint()))[1]:
        start = (indices[-1] + 1 if indices else 0) + run[0]
        indices += range(start, start + run[1])
    size = len(indices) * len(BLANKS[plane])
    flips = cursor.take(size)
    formers = cursor.take(size) if has_before else bytes(size)
    for i, index in enumerate(indices):
        before = formers[i::len(indices)]
        yield Change(plane, index, before, bytes(a ^ b for a, b in zip(before, flips[i::len(indices)])))


def read_record(body: Cursor, flags: int, grid: Json) -> Iterator[Change]:
    if flags & IS_PACKED:
        after = unpack_chunk(body, grid)
        yield from differences(unpack_chunk(body, grid) if flags & HAS_BEFORE else Chunk(), after)
    else:
        mask, = body.unpack("B")
        if mask & 128:
            yield from stump_changes(body.take(4 * body.varint()), body.take(4 * body.varint()))
        for bit, plane in enumerate(("density", "voxel paint") if "lattice" in grid else CHANNELS):
            if mask >> bit & 1:
                yield from read_plane(body, plane, bool(flags & HAS_BEFORE))
    verify(body.is_at_end(), "a record's size")


def read_changes(data: bytes, manifest: Json) -> Iterator[tuple[int, Key, Change]]:
    """Gives each change with its terrain's id and its chunk. `manifest` is that of the delta's base."""
    grids = {terrain["id"]: terrain["grid"] for terrain in manifest["terrains"]}
    for kind, content in read_frames(data):
        if kind == TERRAIN:
            entry = json.loads(content[:-1])
            terrain = entry.get("caves", entry["id"])
            grid = CAVE_GRID if "caves" in entry else entry["added"]["grid"] if "added" in entry else grids[terrain]
        records = Cursor(content if kind in (GROUND, CHANGES) else b"")
        while not records.is_at_end():
            key = Key(signed(records.varint()), signed(records.varint()), signed(records.varint()), 0)
            flags, = records.unpack("B")
            body = Cursor(records.take(records.varint()))
            yield from ((terrain, key, change) for change in read_record(body, flags, grid))
