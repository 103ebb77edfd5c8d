"""The reader that follows docs/world-format.md finds what the library does. Usage: format_test.py LOAM WITNESS"""
import json
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import world_reader as reader
from delta_reader import BLANKS, differences, read_changes
from world_reader import Chunk, Cursor, Json, Key

LOAM, WITNESS = sys.argv[1:3]


def run(*words: object, given: str = "") -> bytes:
    return subprocess.run(list(map(str, words)), input=given.encode(), stdout=subprocess.PIPE, check=True).stdout


def read_chunks(folder: Path, terrain: Json) -> dict[Key, Chunk]:
    return {key: chunk for record in reader.read_index(folder, terrain)
            for key, chunk in reader.read_region(folder, terrain, record).items()}


def at_every_sample(kept: bytes) -> bytes:
    def blended(x: int, z: int) -> int:
        return (8 + sum(kept[(z // 4 + j) * 17 + x // 4 + i] * across * down
                        for i, across in enumerate((4 - x % 4, x % 4)) if across
                        for j, down in enumerate((4 - z % 4, z % 4)) if down)) // 16
    return bytes(blended(x, z) for z in range(65) for x in range(65))


def shared_part(grid: Json, key: Key) -> tuple[int, int]:
    """The columns and rows in which a chunk agrees with a read of the terrain."""
    if grid["domain"] == "endless":
        # At a coarse level, the last are read from a neighbour that may be fill, and so lack detail.
        return (64, 64) if key.level else (65, 65)
    # Past its last sample a chunk repeats that one, where a read of a torus goes round.
    x, z = (min(64, ((cells - 1) >> key.level) + 1 - 64 * at) + 1 for cells, at in zip(grid["cells"], (key.x, key.z)))
    return x, z


class FormatTest(unittest.TestCase):
    def setUp(self) -> None:
        self.world = Path(self.enterContext(tempfile.TemporaryDirectory())) / "world.loam"

    def loam(self, command: str, words: str) -> bytes:
        return run(LOAM, command, self.world, "--quiet", *words.split())

    def compare_heights(self, terrain: Json, chunks: dict[Key, Chunk]) -> None:
        questions = "".join(f"{terrain['id']} {number} {key.level} {64 * key.x} 0 {64 * key.z} 65\n"
                            for key in chunks for number in range(len(reader.CHANNELS)))
        answers = Cursor(run(WITNESS, self.world, given=questions))
        for key, chunk in chunks.items():
            width, depth = shared_part(terrain["grid"], key)
            for channel in reader.CHANNELS:
                size = len(BLANKS[channel])
                ours = chunk.planes.get(channel, BLANKS[channel] * 65 * 65)
                ours = at_every_sample(ours) if len(ours) == 17 * 17 else ours
                theirs = answers.take(65 * 65 * size)
                for z in range(depth):
                    row = slice(65 * z * size, (65 * z + width) * size)
                    self.assertEqual(ours[row], theirs[row], f"{channel} in row {z} of {key}")

    def compare_densities(self, terrain: Json, chunks: dict[Key, Chunk]) -> None:
        n = terrain["grid"]["lattice"]["chunk_cells"]
        questions = "".join(f"{terrain['id']} -1 {key.level} {n * key.x} {n * key.y} {n * key.z} {n + 1}\n"
                            for key in chunks)
        answers = Cursor(run(WITNESS, self.world, given=questions))
        for key, chunk in chunks.items():
            ours = b"".join(struct.pack("<f", density + terrain.get("surface", 0))
                            for density, in struct.iter_unpack("<f", chunk.planes["density"]))
            self.assertTrue(ours == answers.take(len(ours)), f"the densities of {key}")

    def compare(self) -> set[str]:
        """Compares every stored chunk of every level, and gives the names of the planes that it met."""
        met: set[str] = set()
        for terrain in reader.read_manifest(self.world)["terrains"]:
            chunks = read_chunks(self.world, terrain)
            (self.compare_densities if terrain["kind"] == "voxel" else self.compare_heights)(terrain, chunks)
            met.update(name for chunk in chunks.values() for name in chunk.planes)
        return met

    def test_bounded_land_with_every_channel_and_caves(self) -> None:
        self.loam("generate", "--shape hills --size 150x70 --height 15 --name a\\\"b")
        for edit in ("raise --brush 0,0,20 --amount 1.234", "lower --brush -60,20,9 --amount 30", "hole --brush 60,9,3",
                     "water --brush -60,20,9 --level 1", "paint --brush -11,0,9 --layer mud", "clear --brush 30,0,9",
                     "fell --brush -40,0,60", "excavate --brush 20,-10,2"):
            self.loam("apply", edit)
        self.assertEqual(self.compare(), {*reader.CHANNELS, "stumps", "density", "roof"})
        terrain = reader.read_manifest(self.world)["terrains"][0]
        info = json.loads(self.loam("info", "--json"))["terrains"][0]
        self.assertEqual(f"{reader.terrain_hash(self.world, terrain):016x}", info["hash"])
        records = reader.read_index(self.world, terrain)
        self.assertEqual(sum(record.holes for record in records if record.key.level == 0), info["holes"])

    def test_a_torus_of_two_regions(self) -> None:
        self.loam("generate", "--shape dunes --size 523x20 --height 5 --wrap")
        self.assertIn("height", self.compare())

    def test_endless_land_below_zero(self) -> None:
        self.loam("generate", "--shape hills --endless --erosion 0")
        self.loam("apply", "paint --brush -20000,-30,4")
        self.assertEqual(self.compare(), {"height", "paint"})

    def test_painted_voxels(self) -> None:
        self.loam("generate", "--kind voxel --shape sphere --size 32x32x32 --chunk-cells 8 --surface 0.5")
        self.loam("apply", "dig --brush 0,12,0,3")
        self.loam("apply", "paint --brush 1.3,12,2.1,14")
        self.assertEqual(self.compare(), {"density", "voxel paint"})

    def test_a_delta_holds_the_samples_that_differ(self) -> None:
        self.loam("generate", "--shape hills --size 192x64 --height 15")
        copy = self.world.with_name("edited.loam")
        edits = [{"tool": "excavate", "brush": [-40, 8, 2]}, {"tool": "lower", "brush": [0, 0, 2]},
                 {"tool": "raise", "rect": [50, -30, 95, 30]}, {"tool": "paint", "brush": [3, 3, 3], "layer": "mud"},
                 {"tool": "fell", "brush": [0, 0, 90]}]
        delta = run(WITNESS, self.world, json.dumps(edits), copy)
        base = reader.read_manifest(self.world)
        before = read_chunks(self.world, base["terrains"][0])
        changed = {(terrain["id"], key, change) for terrain in reader.read_manifest(copy)["terrains"]
                   for key, chunk in read_chunks(copy, terrain).items() if key.level == 0
                   for change in differences(before[key] if terrain["id"] == 1 else Chunk(), chunk)}
        # A cave's mouth follows from the cave.
        changed = {item for item in changed if item[2].plane != "hole"}
        self.assertLessEqual({"height", "paint", "stumps", "density"}, {change.plane for _, _, change in changed})
        self.assertEqual({item for item in read_changes(delta, base) if item[2].plane != "hole"}, changed)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
