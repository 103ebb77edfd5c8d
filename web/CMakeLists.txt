# The WebAssembly build. It compiles the core once, and links it into both the editor's page and the npm package.
# scripts/web.sh configures it with Emscripten.
cmake_minimum_required(VERSION 3.21)
project(loam_web LANGUAGES C)

set(LOAM_WEB_OUTPUT ${PROJECT_BINARY_DIR} CACHE PATH "Where the site and the packed package go")
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")

# Code that is compiled for threads also links into a module without them, so one compilation serves both.
add_compile_options(-pthread)
# Every engine that has SIMD also converts floats to integers in one instruction, with no range check round it.
add_compile_options(-mnontrapping-fptoint)

add_subdirectory(.. loam)
include(formats.cmake)

# The modules are linked statically, and position-independent code would only be larger.
set_target_properties(loam loam_unpacked loam_formats loam_package_formats PROPERTIES POSITION_INDEPENDENT_CODE OFF)

# Loam is compiled for size, except for the kernels and the generator, which are compiled for speed. The code that
# reads and writes files and deltas spends its time in the codec and in zstd, so it is made as small as can be.
target_compile_options(loam PRIVATE -Os)
file(GLOB_RECURSE small ${loam_SOURCE_DIR}/src/delta/*.c ${loam_SOURCE_DIR}/src/save/*.c
    ${loam_SOURCE_DIR}/src/store/*.c)
list(FILTER small EXCLUDE REGEX "/codec/")
set_source_files_properties(${small} TARGET_DIRECTORY loam PROPERTIES COMPILE_OPTIONS -Oz)
file(GLOB_RECURSE fast ${loam_SOURCE_DIR}/src/generate/*.c ${loam_SOURCE_DIR}/src/*_kernel.c)
set_source_files_properties(${fast} TARGET_DIRECTORY loam PROPERTIES COMPILE_OPTIONS -O2)
target_compile_options(loam_unpacked PRIVATE -Oz)
target_compile_definitions(loam_unpacked PRIVATE ZSTD_NO_INLINE ZSTD_STRIP_ERROR_STRINGS HUF_FORCE_DECOMPRESS_X1
    ZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT)

# Loam compresses at zstd's level 1, which uses only the fast match finder. The other finders are referred to by one
# table in zstd_compress.c. With the fast finder in all of that table's places, the linker drops the others.
foreach(finder doubleFast greedy lazy lazy2 btlazy2 btopt btultra btultra2)
    foreach(mode "" _extDict _dictMatchState _dedicatedDictSearch)
        set(name ZSTD_compressBlock_${finder}${mode})
        set_property(SOURCE ${LOAM_DEPENDENCY_SOURCES}/zstd/lib/compress/zstd_compress.c TARGET_DIRECTORY loam_unpacked
            APPEND PROPERTY COMPILE_DEFINITIONS ${name}=ZSTD_compressBlock_fast ${name}_row=ZSTD_compressBlock_fast)
    endforeach()
endforeach()

# zstd_compress.c also calls code for dictionaries, long-distance matching and super blocks, which Loam never turns on.
# Those calls go to the stubs in support/zstd_stubs.c, so that the linker drops that code too.
foreach(name compressSuperBlock dedicatedDictSearch_lazy_loadDictionary fillDoubleHashTable insertAndFindFirstIndex
        ldm_blockCompress ldm_fillHashTable ldm_generateSequences row_update updateTree)
    set_property(SOURCE ${LOAM_DEPENDENCY_SOURCES}/zstd/lib/compress/zstd_compress.c support/zstd_stubs.c
        TARGET_DIRECTORY loam_unpacked APPEND PROPERTY COMPILE_DEFINITIONS ZSTD_${name}=lm_zstd_stub_${name})
endforeach()
target_sources(loam_unpacked PRIVATE support/zstd_stubs.c)

foreach(part package page)
    if(EXISTS ${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt)
        add_subdirectory(${part})
    endif()
endforeach()
