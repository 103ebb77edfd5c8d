# The compiler settings that all of Loam's own code shares.
function(loam_configure target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 17 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
    # A fused multiply and add rounds once where the plain pair rounds twice, so processors would disagree.
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla -Wundef
        "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
    if(EMSCRIPTEN)
        target_compile_options(${target} PRIVATE -msimd128)
    endif()
    if(LOAM_STRICT)
        target_compile_options(${target} PRIVATE -Werror)
    endif()
    if(LOAM_SANITIZE)
        target_compile_options(${target} PRIVATE -fsanitize=${LOAM_SANITIZE} -fno-sanitize-recover=all -g1)
        target_link_options(${target} PRIVATE -fsanitize=${LOAM_SANITIZE})
    endif()
endfunction()

# Compiles each *_kernel.c of a library a second time, for AVX2. src/base/simd.h picks between the two.
function(loam_add_kernels target)
    if(NOT LOAM_AVX2 OR EMSCRIPTEN OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
        return()
    endif()
    list(FILTER ARGN INCLUDE REGEX "_kernel\\.c$")
    foreach(kernel ${ARGN})
        file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/src ${kernel})
        set(twin ${PROJECT_BINARY_DIR}/avx2/${name})
        file(CONFIGURE OUTPUT ${twin} CONTENT "#define LOAM_COMPILING_AVX2\n#include \"${kernel}\"\n")
        set_source_files_properties(${twin} PROPERTIES COMPILE_OPTIONS "-mavx2;-mbmi;-mbmi2")
        target_sources(${target} PRIVATE ${twin})
    endforeach()
    target_compile_definitions(${target} PRIVATE LOAM_HAS_AVX2)
endfunction()

# A library from the C files in some folders of src/.
function(loam_library target)
    list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.c" OUTPUT_VARIABLE patterns)
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    add_library(${target} STATIC ${sources})
    loam_configure(${target})
    loam_add_kernels(${target} ${sources})
    target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE ${PROJECT_SOURCE_DIR}/src)
endfunction()

# Adds the renderer's shaders to a library, as strings.
function(loam_embed_shaders target)
    set(folder ${loam_SOURCE_DIR}/src/render/shaders)
    set(script ${loam_SOURCE_DIR}/cmake/embed.cmake)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/shaders.c)
    file(GLOB shaders CONFIGURE_DEPENDS ${folder}/*)
    add_custom_command(OUTPUT ${output} COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DFOLDER=${folder} -P ${script}
        DEPENDS ${shaders} ${script} COMMENT "Embedding shaders" VERBATIM)
    target_sources(${target} PRIVATE ${output})
endfunction()
