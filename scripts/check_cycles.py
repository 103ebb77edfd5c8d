#!/usr/bin/env python3
"""Fails where files of src/ call each other in a ring. Usage: check_cycles.py BUILD_FOLDER

It reads the symbols of the compiled objects, so it sees calls that no #include shows.
"""
import subprocess
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

SOURCES = Path(__file__).resolve().parent.parent / 'src'


def objects_by_source(build: Path) -> dict[str, Path]:
    """Leaves out the objects of files that have since been moved or removed."""
    objects = {str(path.relative_to(folder).with_suffix('')): path
               for folder in build.glob('CMakeFiles/*.dir/src') for path in folder.rglob('*.o')}
    return {source: path for source, path in objects.items() if (SOURCES / source).exists()}


def symbols(path: Path, option: str) -> list[str]:
    listing = subprocess.run(['nm', '--extern-only', '--format=posix', option, path],
                             check=True, capture_output=True, text=True)
    return [line.split()[0] for line in listing.stdout.splitlines()]


def main() -> None:
    objects = objects_by_source(Path(sys.argv[1]))
    if not objects:
        sys.exit(f'{sys.argv[1]} holds no compiled objects')
    homes = {name: source for source, path in objects.items() for name in symbols(path, '--defined-only')}
    calls = {source: {homes[name]: name for name in symbols(path, '--undefined-only') if name in homes}
             for source, path in objects.items()}
    try:
        TopologicalSorter(calls).prepare()
    except CycleError as error:
        ring = error.args[1][::-1]
        steps = [f'  src/{caller} uses {calls[caller][callee]}' for caller, callee in zip(ring, ring[1:])]
        sys.exit('\n'.join(['These files call each other in a ring:', *steps]))


if __name__ == '__main__':
    main()
