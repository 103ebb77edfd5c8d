# What is compiled to WebAssembly: the core, once, and the page and the npm package on top of it.
# scripts/web.sh configures this with Emscripten.
cmake_minimum_required(VERSION 3.21)
project(loam_web LANGUAGES C)

set(LOAM_WEB_OUTPUT ${PROJECT_BINARY_DIR} CACHE PATH "Where the site and the packed package go")
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")

# Code that is compiled for threads also links into a module without them, so one compilation serves both.
add_compile_options(-pthread)

add_subdirectory(.. loam)
include(formats.cmake)

# The download counts for more than speed, except in the kernels and the generator.
target_compile_options(loam PRIVATE -Os)
file(GLOB_RECURSE fast ${loam_SOURCE_DIR}/src/generate/*.c ${loam_SOURCE_DIR}/src/*_kernel.c)
set_source_files_properties(${fast} TARGET_DIRECTORY loam PROPERTIES COMPILE_OPTIONS -O2)
target_compile_options(loam_unpacked PRIVATE -Oz)
target_compile_definitions(loam_unpacked PRIVATE ZSTD_NO_INLINE ZSTD_STRIP_ERROR_STRINGS HUF_FORCE_DECOMPRESS_X1
    ZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT)

# Loam packs at zstd's level 1, which only uses the fast match finder. One table names all the others, and with the
# fast one in their places the linker drops them.
foreach(finder doubleFast greedy lazy lazy2 btlazy2 btopt btultra btultra2)
    foreach(mode "" _extDict _dictMatchState _dedicatedDictSearch)
        set(name ZSTD_compressBlock_${finder}${mode})
        set_property(SOURCE ${LOAM_DEPENDENCY_SOURCES}/zstd/lib/compress/zstd_compress.c TARGET_DIRECTORY loam_unpacked
            APPEND PROPERTY COMPILE_DEFINITIONS ${name}=ZSTD_compressBlock_fast ${name}_row=ZSTD_compressBlock_fast)
    endforeach()
endforeach()

foreach(part package page)
    if(EXISTS ${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt)
        add_subdirectory(${part})
    endif()
endforeach()
