# libloam. It needs the C library, threads, zstd, xxHash and cJSON.
loam_library(loam base generate store terrain runtime tools)

add_library(loam_dependencies INTERFACE)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LOAM_PACKAGES REQUIRED IMPORTED_TARGET libzstd libcjson)
pkg_check_modules(LOAM_XXHASH REQUIRED libxxhash)
target_include_directories(loam_dependencies SYSTEM INTERFACE ${LOAM_XXHASH_INCLUDE_DIRS})
find_package(Threads REQUIRED)
target_link_libraries(loam_dependencies INTERFACE PkgConfig::LOAM_PACKAGES Threads::Threads)

target_link_libraries(loam PRIVATE loam_dependencies PUBLIC m)
