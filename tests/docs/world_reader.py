"""Reads Loam's worlds as docs/world-format.md specifies them, with no part of the library.

It is plain and slow, and verifies every hash on the way.
"""
import ctypes
import ctypes.util
import json
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

Json = dict[str, Any]
MASK = 2**64 - 1

_xxh3 = ctypes.CDLL(ctypes.util.find_library("xxhash")).XXH3_64bits_withSeed
_xxh3.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64]
_xxh3.restype = ctypes.c_uint64
_decompress = ctypes.CDLL(ctypes.util.find_library("zstd")).ZSTD_decompress
_decompress.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_char_p, ctypes.c_size_t]
_decompress.restype = ctypes.c_size_t


class Damaged(Exception):
    """The bytes are not what the format says."""


def verify(holds: bool, what: str) -> None:
    if not holds:
        raise Damaged(f"{what} is wrong")


def xxh3(data: bytes, seed: int = 0) -> int:
    return int(_xxh3(data, len(data), seed))


def mix(h: int, v: int) -> int:
    h &= MASK
    m = (h ^ h >> 29) * 0x9E3779B97F4A7C15 + v & MASK
    m = (m ^ m >> 32) * 0xD6E8FEB86659FD93 & MASK
    m = (m ^ m >> 32) * 0xD6E8FEB86659FD93 & MASK
    return m ^ m >> 32


class Cursor:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.at = 0

    def take(self, size: int) -> bytes:
        verify(self.at + size <= len(self.data), "a length")
        self.at += size
        return self.data[self.at - size:self.at]

    def unpack(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack("<" + layout, self.take(struct.calcsize("<" + layout)))

    def varint(self) -> int:
        byte, = self.take(1)
        return byte if byte < 128 else byte - 128 + (self.varint() << 7)

    def is_at_end(self) -> bool:
        return self.at == len(self.data)


def decompress(packed: bytes, size: int) -> bytes:
    room = ctypes.create_string_buffer(size)
    verify(_decompress(room, size, packed, len(packed)) == size, "a zstd frame")
    return room.raw


def read_patchy(cursor: Cursor, count: int, value_size: int) -> bytes:
    values = bytearray(count * value_size)
    for place in range(value_size):
        part = cursor.take(*cursor.unpack("H"))
        if len(part) not in (0, count):
            part = decompress(part, count)
        values[place::value_size] = part or bytes(count)
    return bytes(values)


def signed(number: int) -> int:
    return -(number + 1) // 2 if number & 1 else number // 2


def wrapped(number: int) -> int:
    return (number + 2**31) % 2**32 - 2**31


def read_residues(cursor: Cursor, count: int) -> list[int]:
    bits = f"{int.from_bytes(cursor.take(*cursor.unpack('H')), 'little'):b}"[::-1]
    unary = map(len, bits.split("1"))
    residues: list[int] = []
    k = 0
    while len(residues) < count:
        k += signed(next(unary))
        verify(-1 <= k <= 31, "a Rice parameter")
        if k == -1:
            residues += [0] * 16
        else:
            low = int.from_bytes(cursor.take(16 * k // 8), "little")
            residues += [signed(next(unary) << k | low >> i * k & (1 << k) - 1) for i in range(16)]
    return residues


def read_smooth(cursor: Cursor, side: int) -> bytes:
    """Gives side x side of f32."""
    exponent, first = cursor.unpack("bi")
    r = read_residues(cursor, side * side)
    v = [first] * (side * side)
    for step in (1, side):
        v[step] = wrapped(r[step] + first)
        for i in range(2 * step, side * step, step):
            v[i] = wrapped(r[i] + 2 * v[i - step] - v[i - 2 * step])
    twists = [0] * (side + 1)
    for z in range(1, side):
        above, twists = twists, [0] * (side + 1)
        for x in range(1, side):
            i = z * side + x
            twists[x] = wrapped(r[i] + (wrapped(2 * above[x - 1] + above[x] + 2 * above[x + 1] + 4) >> 3))
            v[i] = wrapped(twists[x] + v[i - 1] + v[i - side] - v[i - side - 1])
    if exponent == -128:
        return struct.pack(f"<{len(v)}i", *(n ^ 0x7FFFFFFF if n < 0 else n for n in v))
    return struct.pack(f"<{len(v)}f", *(n * 2.0**exponent for n in v))


@dataclass
class Chunk:
    planes: dict[str, bytes] = field(default_factory=dict)
    hash: int = 0


CHANNELS = ("height", "hole", "water", "flow", "sediment", "paint", "cleared")
PATCHY_SIZES = {"hole": 1, "water": 4, "paint": 8, "cleared": 4}


def read_height_chunk(cursor: Cursor) -> Chunk:
    chunk = Chunk()
    flags, = cursor.unpack("B")
    stumps = cursor.take(4 * cursor.unpack("H")[0]) if flags & 128 else b""
    for bit, channel in enumerate(CHANNELS):
        if not flags >> bit & 1:
            continue
        if channel in PATCHY_SIZES:
            plane = read_patchy(cursor, 65 * 65, PATCHY_SIZES[channel])
        elif channel == "height":
            plane = read_smooth(cursor, 65)
        else:
            plane = bytes(int(value) for value, in struct.iter_unpack("<f", read_smooth(cursor, 17)))
        chunk.planes[channel] = plane
        chunk.hash = mix(chunk.hash + bit, xxh3(plane))
    if stumps:
        chunk.planes["stumps"] = stumps
        chunk.hash = xxh3(stumps, chunk.hash)
    return chunk


def read_voxel_chunk(cursor: Cursor, side: int) -> Chunk:
    flags, = cursor.unpack("B")
    densities = paint = roof = b""
    for _ in range(side):
        densities += read_smooth(cursor, side)
        paint += read_patchy(cursor, side * side, 8) if flags & 1 else b""
    if flags & 2:
        roof = read_smooth(cursor, 19) + read_patchy(cursor, 16 * 16, 1)
    chunk = Chunk({"density": densities}, xxh3(densities))
    for name, plane in (("voxel paint", paint), ("roof", roof)):
        if plane:
            chunk.planes[name] = plane
            chunk.hash = mix(chunk.hash, xxh3(plane))
    return chunk


def unpack_chunk(cursor: Cursor, grid: Json) -> Chunk:
    lattice = grid.get("lattice")
    return read_voxel_chunk(cursor, lattice["chunk_cells"] + 1) if lattice else read_height_chunk(cursor)


def read_chunk(packed: bytes, grid: Json, expected_hash: int) -> Chunk:
    cursor = Cursor(packed)
    chunk = unpack_chunk(cursor, grid)
    verify(cursor.is_at_end() and chunk.hash == expected_hash, "a decoded chunk")
    return chunk


class Key(NamedTuple):
    x: int
    y: int
    z: int
    level: int


class Record(NamedTuple):
    key: Key
    mask: int
    name: int
    hash_sum: int
    holes: int
    low: float
    high: float


def read_manifest(folder: Path) -> Json:
    text = (folder / "world.json").read_text("utf-8-sig")
    manifest: Json = json.loads(text)
    verify(manifest["type"] == "loam-world" and manifest["format"] in (1, 2), "the format")
    if manifest["checksum"] is not None:
        bare = re.sub(r'("(?:\\.|[^"\\])*")|\s', r"\1", text)
        bare = bare.replace(f'"checksum":"{manifest["checksum"]}"', f'"checksum":"{0:016x}"')
        verify(xxh3(bare.encode()) == int(manifest["checksum"], 16), "the checksum of world.json")
    return manifest


def read_index(folder: Path, terrain: Json) -> Iterator[Record]:
    for entry in terrain["index"]:
        data = (folder / "data" / f"{entry['file']}.index").read_bytes()
        verify(xxh3(data) == int(entry["file"], 16), "an index file's name")
        for x, y, z, level, *rest in struct.iter_unpack("<4i4Q2f", data):
            verify([x << level >> 5, y << level >> 8, z << level >> 5] == entry["at"], "a region's square")
            yield Record(Key(x, y, z, level), *rest)


def read_region(folder: Path, terrain: Json, record: Record) -> dict[Key, Chunk]:
    cursor = Cursor((folder / "data" / f"{record.name:016x}.region").read_bytes())
    verify(cursor.unpack("8sQ") == (b"LOAMRGN1", record.mask), "a region's mark or mask")
    entries = {slot: cursor.take(32) for slot in range(64) if record.mask >> slot & 1}
    verify(xxh3(cursor.data[:cursor.at]) == cursor.unpack("Q")[0], "a region's header")
    chunks = {}
    name, hash_sum = record.mask, 0
    for slot, entry in entries.items():
        chunk_hash, _, _, _, size, packed_hash = struct.unpack("<Q2f2IQ", entry)
        packed = cursor.take(size)
        verify(xxh3(packed) == packed_hash, "a packed chunk")
        key = record.key._replace(x=8 * record.key.x + slot % 8, z=8 * record.key.z + slot // 8)
        chunks[key] = read_chunk(packed, terrain["grid"], chunk_hash)
        name = xxh3(entry[:20], name)
        hash_sum += xxh3(struct.pack("<4i", *key), chunk_hash)
    verify(cursor.is_at_end() and name == record.name and hash_sum & MASK == record.hash_sum, "a region's record")
    return chunks


def terrain_hash(folder: Path, terrain: Json) -> int:
    """For a terrain with no fill."""
    return mix(0, sum(record.hash_sum for record in read_index(folder, terrain) if record.key.level == 0))
