# loam-mpi, which shares `loam generate` among many machines.
find_package(MPI REQUIRED COMPONENTS C)
add_executable(loam-mpi apps/mpi/main.c apps/cli/generate.c apps/cli/new_terrain.c apps/cli/describe.c
    apps/cli/text_file.c)
loam_configure(loam-mpi)
target_link_libraries(loam-mpi PRIVATE loam_cli_support MPI::MPI_C)
