# libloam_formats, and the command line, which links no graphics.
pkg_check_modules(LOAM_IMAGES REQUIRED IMPORTED_TARGET libpng libtiff-4>=4.5)

# Only OpenEXR's C library is linked, since the rest would bring in the C++ runtime.
pkg_check_modules(LOAM_EXR REQUIRED OpenEXR>=3.1)
set(exr_core ${LOAM_EXR_LIBRARIES})
list(FILTER exr_core INCLUDE REGEX OpenEXRCore)
find_library(LOAM_EXR_CORE NAMES ${exr_core} HINTS ${LOAM_EXR_LIBRARY_DIRS} REQUIRED)
add_library(loam_format_dependencies INTERFACE)
target_include_directories(loam_format_dependencies SYSTEM INTERFACE ${LOAM_EXR_INCLUDE_DIRS})
target_link_libraries(loam_format_dependencies INTERFACE PkgConfig::LOAM_IMAGES ${LOAM_EXR_CORE})

loam_library(loam_formats formats)
loam_publish(loam_formats DESCRIPTION "Loam's import and export of heightmaps, maps and meshes"
    LINK loam_dependencies loam_format_dependencies PACKAGES libpng libtiff-4 LIBRARIES ${LOAM_EXR_CORE})

file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/apps/cli/*.c)
add_executable(loam_cli ${sources})
loam_configure(loam_cli)
set_target_properties(loam_cli PROPERTIES OUTPUT_NAME loam)
target_link_libraries(loam_cli PRIVATE loam_cli_support loam_formats)

# web/ compiles these files. This target is never built, and only tells the linter how to read them.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/package/bridge/*.c)
add_library(loam_web_for_lint OBJECT EXCLUDE_FROM_ALL ${sources})
loam_configure(loam_web_for_lint)
target_link_libraries(loam_web_for_lint PRIVATE loam_dependencies)
target_include_directories(loam_web_for_lint PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
