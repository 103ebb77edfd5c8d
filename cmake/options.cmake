# The compiler settings that all of Loam's own code shares.
if(CMAKE_C_COMPILER_ID STREQUAL "MSVC")
    message(FATAL_ERROR "Loam needs the vector extensions of GCC or Clang. With Visual Studio, use clang-cl.")
endif()

function(loam_configure target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 17 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
    # A fused multiply and add rounds once where the plain pair rounds twice, so processors would disagree.
    if(MSVC)
        target_compile_options(${target} PRIVATE /clang:-ffp-contract=off /clang:-fno-math-errno /W4)
        target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS _USE_MATH_DEFINES)
    else()
        target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno
            -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla -Wundef
            "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
    endif()
    if(MINGW)
        # Its isnan and isfinite are macros that also name the float form, which draws this warning for every double.
        target_compile_options(${target} PRIVATE -Wno-float-conversion)
    endif()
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

# For tests that draw. The software graphics driver holds more locks at once than ThreadSanitizer can follow.
function(loam_tests_draw)
    set_property(TEST ${ARGN} APPEND PROPERTY ENVIRONMENT
        TSAN_OPTIONS=detect_deadlocks=0:suppressions=${loam_SOURCE_DIR}/tests/support/races.txt)
endfunction()

# Compiles each *_kernel.c of a library a second time, for AVX2. src/base/simd.h picks between the two.
function(loam_add_kernels target)
    if(NOT LOAM_AVX2 OR EMSCRIPTEN OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
        return()
    endif()
    set(flags -mavx2 -mbmi -mbmi2)
    if(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
        # On Windows GCC aligns the stack to 16 bytes, and yet spills with moves that need 32.
        list(APPEND flags -Wa,-muse-unaligned-vector-move)
    endif()
    list(FILTER ARGN INCLUDE REGEX "_kernel\\.c$")
    foreach(kernel ${ARGN})
        file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/src ${kernel})
        set(twin ${PROJECT_BINARY_DIR}/avx2/${name})
        file(CONFIGURE OUTPUT ${twin} CONTENT "#define LOAM_COMPILING_AVX2\n#include \"${kernel}\"\n")
        set_source_files_properties(${twin} PROPERTIES COMPILE_OPTIONS "${flags}")
        target_sources(${target} PRIVATE ${twin})
    endforeach()
    target_compile_definitions(${target} PRIVATE LOAM_HAS_AVX2)
endfunction()

# Adds the renderer's shaders to a library, as strings.
function(loam_embed_shaders target)
    set(folder ${loam_SOURCE_DIR}/src/render)
    set(script ${loam_SOURCE_DIR}/cmake/embed.cmake)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/shaders.c)
    file(GLOB_RECURSE shaders CONFIGURE_DEPENDS ${folder}/*.glsl ${folder}/*.vert ${folder}/*.frag)
    add_custom_command(OUTPUT ${output} COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DFOLDER=${folder} -P ${script}
        DEPENDS ${shaders} ${script} COMMENT "Embedding shaders" VERBATIM)
    target_sources(${target} PRIVATE ${output})
endfunction()
