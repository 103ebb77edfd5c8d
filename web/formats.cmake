# libloam_formats for the browser, with its own small libpng. The lists at the end say which formats are left out.
set(png ${LOAM_DEPENDENCY_SOURCES}/libpng)
set(zlib ${LOAM_DEPENDENCY_SOURCES}/zlib)
file(GLOB png_sources ${png}/png*.c)
list(FILTER png_sources EXCLUDE REGEX "pngtest\\.c$")
set(zlib_sources adler32 crc32 deflate inffast inflate inftrees trees zutil)
list(TRANSFORM zlib_sources REPLACE "(.+)" "${zlib}/\\1.c")

# Of libpng's features, only those that src/formats uses.
set(features 16BIT BENIGN_ERRORS BENIGN_READ_ERRORS EASY_ACCESS ERROR_TEXT FIXED_POINT HANDLE_AS_UNKNOWN POINTER_INDEXING
    READ READ_16BIT READ_ANCILLARY_CHUNKS READ_EXPAND READ_INTERLACING READ_INT_FUNCTIONS READ_TRANSFORMS READ_tRNS
    SEQUENTIAL_READ SETJMP SET_UNKNOWN_CHUNKS SET_USER_LIMITS UNKNOWN_CHUNKS USER_LIMITS USER_MEM WARNINGS
    WRITE WRITE_16BIT WRITE_CUSTOMIZE_COMPRESSION WRITE_FILTER WRITE_INT_FUNCTIONS tRNS)
list(TRANSFORM features REPLACE "(.+)" "#define PNG_\\1_SUPPORTED")
file(STRINGS ${png}/scripts/pnglibconf.h.prebuilt settings REGEX "^#define PNG_[A-Za-z_0-9]+ ")
string(JOIN "\n" configuration "#define PNGLCONF_H" ${features} ${settings} "")
file(CONFIGURE OUTPUT png/pnglibconf.h CONTENT "${configuration}")
add_library(loam_png STATIC ${png_sources} ${zlib_sources})
target_compile_definitions(loam_png PRIVATE DYNAMIC_CRC_TABLE)
target_compile_options(loam_png PRIVATE -Oz)
target_include_directories(loam_png SYSTEM PUBLIC ${png} ${zlib} ${PROJECT_BINARY_DIR}/png)

# Of TIFF and EXR only the descriptors can be compiled here, since the rest needs their libraries.
file(GLOB_RECURSE format_sources CONFIGURE_DEPENDS ${loam_SOURCE_DIR}/src/formats/*.c)
list(FILTER format_sources EXCLUDE REGEX "/((tiff|exr)_(io|read|write)|geotiff)\\.c$")

# The library without the parts that are listed after its name. src/formats/format.h names the parts.
function(loam_formats_without target)
    add_library(${target} STATIC ${format_sources})
    loam_configure(${target})
    list(JOIN ARGN "|" left_out)
    target_compile_definitions(${target} PRIVATE "LOAM_LEFT_OUT=${left_out}")
    target_compile_options(${target} PRIVATE -Oz)
    target_include_directories(${target} PRIVATE ${loam_SOURCE_DIR}/src)
    target_link_libraries(${target} PUBLIC loam PRIVATE loam_dependencies loam_png)
endfunction()

# For the page. The libraries of TIFF and EXR are larger than all of Loam.
loam_formats_without(loam_formats PART_TIFF PART_EXR)
# For the npm package, which has to be smaller still. It imports from memory, where a tile has no neighbours.
loam_formats_without(loam_package_formats PART_TIFF PART_EXR PART_ASC PART_PNG_EXPORT PART_GLB PART_OBJ PART_CSV
    PART_TILE_SET_IMPORT)
