"""Usage: flying_edges.py CUBE.r32. Prints the best seconds that VTK took on one thread, and its triangles."""

import array
import sys
import time

from vtkmodules.vtkCommonCore import vtkFloatArray, vtkSMPTools
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkFiltersCore import vtkFlyingEdges3D

ROUNDS = 3


def main(path: str) -> None:
    densities = array.array("f")
    with open(path, "rb") as file:
        densities.frombytes(file.read())
    side = round(len(densities) ** (1 / 3))
    scalars = vtkFloatArray()
    scalars.SetVoidArray(densities, len(densities), 1)
    image = vtkImageData()
    image.SetDimensions(side, side, side)
    image.GetPointData().SetScalars(scalars)
    vtkSMPTools.Initialize(1)

    best = float("inf")
    for _ in range(ROUNDS):
        edges = vtkFlyingEdges3D()
        edges.SetInputData(image)
        edges.SetValue(0, 0)
        edges.ComputeNormalsOn()
        edges.ComputeGradientsOff()
        edges.ComputeScalarsOff()
        start = time.perf_counter()
        edges.Update()
        best = min(best, time.perf_counter() - start)
    print(best, edges.GetOutput().GetNumberOfPolys())


if __name__ == "__main__":
    main(sys.argv[1])
