# libloam_formats for the browser. It leaves out TIFF and EXR, whose libraries are larger than all of Loam.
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

file(GLOB sources CONFIGURE_DEPENDS ${loam_SOURCE_DIR}/src/formats/*.c)
list(FILTER sources EXCLUDE REGEX "/(tiff_[a-z]+|exr_[a-z]+|geotiff)\\.c$")
add_library(loam_formats STATIC ${sources} support/absent_formats.c)
loam_configure(loam_formats)
target_include_directories(loam_formats PRIVATE ${loam_SOURCE_DIR}/src)
target_link_libraries(loam_formats PUBLIC loam PRIVATE loam_dependencies loam_png)
