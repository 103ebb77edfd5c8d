# The core and hashes.c alone, as a project that uses Loam would build them. compare.sh does so for each platform.
cmake_minimum_required(VERSION 3.21)
project(loam_platforms LANGUAGES C)

add_subdirectory(../.. loam)
add_executable(hashes hashes.c)
loam_configure(hashes)
target_link_libraries(hashes PRIVATE loam)
target_compile_options(loam PRIVATE ${OPTIMISATION})
if(EMSCRIPTEN)
    target_link_options(hashes PRIVATE -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME -sSINGLE_FILE)
endif()
