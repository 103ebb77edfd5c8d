# libloam. It needs the C library, threads, zstd, xxHash and cJSON.
loam_library(loam base art generate store world layers mesh query collision heightfield voxel kinds scatter view
    delta save tools)

add_library(loam_dependencies INTERFACE)
if(LOAM_DEPENDENCY_SOURCES)
    set(unpacked ${LOAM_DEPENDENCY_SOURCES})
    if(NOT EXISTS ${unpacked}/zstd/lib/zstd.h OR NOT EXISTS ${unpacked}/xxhash/xxhash.h
       OR NOT EXISTS ${unpacked}/cjson/cJSON.c)
        message(FATAL_ERROR "${unpacked} must hold zstd/, xxhash/ and cjson/; scripts/fetch_sources.sh fetches them")
    endif()
    file(GLOB zstd ${unpacked}/zstd/lib/common/*.c ${unpacked}/zstd/lib/compress/*.c ${unpacked}/zstd/lib/decompress/*.c)
    add_library(loam_unpacked STATIC ${zstd} ${unpacked}/cjson/cJSON.c)
    set_target_properties(loam_unpacked PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_definitions(loam_unpacked PRIVATE ZSTD_DISABLE_ASM ENABLE_LOCALES PUBLIC CJSON_HIDE_SYMBOLS)
    target_include_directories(loam_unpacked SYSTEM PUBLIC
        "$<BUILD_INTERFACE:${unpacked}/zstd/lib;${unpacked}/xxhash;${unpacked}/cjson>")
    target_link_libraries(loam_dependencies INTERFACE loam_unpacked)
    set(core_needs LIBRARIES loam_unpacked)
else()
    pkg_check_modules(LOAM_PACKAGES REQUIRED IMPORTED_TARGET libzstd libcjson)
    pkg_check_modules(LOAM_XXHASH REQUIRED libxxhash)
    target_include_directories(loam_dependencies SYSTEM INTERFACE ${LOAM_XXHASH_INCLUDE_DIRS})
    target_link_libraries(loam_dependencies INTERFACE PkgConfig::LOAM_PACKAGES)
    set(core_needs PACKAGES libzstd libcjson)
endif()
# A browser has threads only on pages that ask for them, so there the choice is left to the compiler's flags.
if(NOT EMSCRIPTEN AND NOT WIN32)
    find_package(Threads REQUIRED)
    target_link_libraries(loam_dependencies INTERFACE Threads::Threads)
    list(APPEND core_needs LIBRARIES -pthread)
endif()
if(NOT WIN32)
    target_link_libraries(loam PUBLIC m)
endif()

loam_publish(loam DESCRIPTION "Terrain engine: generate, edit, query and stream land"
    LINK loam_dependencies ${core_needs})
