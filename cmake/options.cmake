# The compiler settings that all of Loam's own code shares.
function(loam_configure target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 17 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
    # A fused multiply and add rounds once where the plain pair rounds twice, so processors would disagree.
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wundef)
    if(LOAM_STRICT)
        target_compile_options(${target} PRIVATE -Werror)
    endif()
    if(LOAM_SANITIZE)
        target_compile_options(${target} PRIVATE -fsanitize=${LOAM_SANITIZE} -fno-sanitize-recover=all -g1)
        target_link_options(${target} PRIVATE -fsanitize=${LOAM_SANITIZE})
    endif()
endfunction()

# A library from the C files in some folders of src/.
function(loam_library target)
    list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.c" OUTPUT_VARIABLE patterns)
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    add_library(${target} STATIC ${sources})
    loam_configure(${target})
    target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE ${PROJECT_SOURCE_DIR}/src)
endfunction()
