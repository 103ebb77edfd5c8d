# How each of Loam's libraries is made: compiled once as a static library, whose objects also go into the shared one.

# A static library from the C files in some folders of src/.
function(loam_library target)
    list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.c" OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
    add_library(${target} STATIC ${sources})
    loam_configure(${target})
    loam_add_kernels(${target} ${sources})
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
        PRIVATE ${PROJECT_SOURCE_DIR}/src)
endfunction()

# Has the linker export the functions that a library's headers declare, and nothing else.
function(loam_limit_exports target)
    if(WIN32)
        set(exports ${PROJECT_BINARY_DIR}/exports/${target}.def)
    elseif(APPLE)
        set(exports ${PROJECT_BINARY_DIR}/exports/${target}.exp)
        target_link_options(${target}_shared PRIVATE LINKER:-exported_symbols_list,${exports} LINKER:-dead_strip)
    else()
        set(exports ${PROJECT_BINARY_DIR}/exports/${target}.map)
        target_link_options(${target}_shared PRIVATE LINKER:--version-script=${exports}
            LINKER:--gc-sections,--as-needed $<$<NOT:$<BOOL:${LOAM_SANITIZE}>>:LINKER:--no-undefined>)
    endif()
    set(script ${PROJECT_SOURCE_DIR}/cmake/exports.cmake)
    file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/loam/*.h)
    add_custom_command(OUTPUT ${exports}
        COMMAND ${CMAKE_COMMAND} -DOUTPUT=${exports} -DLIBRARY=${target} -P ${script}
        DEPENDS ${headers} ${script} COMMENT "Listing the exports of ${target}" VERBATIM)
    target_sources(${target}_shared PRIVATE ${exports})
    set_target_properties(${target}_shared PROPERTIES LINK_DEPENDS ${exports})
endfunction()

function(loam_add_shared target language)
    add_library(${target}_shared SHARED $<TARGET_OBJECTS:${target}>)
    loam_configure(${target}_shared)
    set_target_properties(${target}_shared PROPERTIES OUTPUT_NAME ${target} LINKER_LANGUAGE ${language}
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
    if(MSVC)
        # There the static library and the DLL's import library would otherwise have one name.
        set_target_properties(${target}_shared PROPERTIES ARCHIVE_OUTPUT_NAME ${target}_dll)
    endif()
    target_include_directories(${target}_shared PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${target}_shared PRIVATE ${ARGN})
    if(NOT target STREQUAL loam)
        # src/base has no state, so each library keeps a hidden copy of what it uses, and the core exports none of it.
        target_sources(${target}_shared PRIVATE "$<FILTER:$<TARGET_OBJECTS:loam>,INCLUDE,/base/([a-z]+/)?[^/]+$>")
        target_link_libraries(${target}_shared PUBLIC loam_shared PRIVATE loam_dependencies)
    elseif(NOT WIN32)
        target_link_libraries(loam_shared PUBLIC m)
    endif()
    loam_limit_exports(${target})
endfunction()

# Finishes a library for its users, who know it as loam::NAME.
#   DESCRIPTION  for pkg-config
#   CXX          it holds C++
#   LINK         what it links, as targets of this build
#   PACKAGES     the same for those who link the installed static library: names in pkg-config,
#   LIBRARIES    and libraries that have none there
function(loam_publish target)
    cmake_parse_arguments(PARSE_ARGV 1 given CXX DESCRIPTION "LINK;PACKAGES;LIBRARIES")
    set(language C)
    if(given_CXX)
        set(language CXX)
        set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
        list(FILTER runtime INCLUDE REGEX "c\\+\\+")
        list(APPEND given_LIBRARIES ${runtime})
    endif()
    if(NOT target STREQUAL loam)
        target_link_libraries(${target} PUBLIC loam)
    endif()
    foreach(library ${given_LINK})
        target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:${library}>)
    endforeach()

    string(REGEX REPLACE "^loam_" "" name ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} LOAM_DESCRIPTION "${given_DESCRIPTION}"
        LOAM_PACKAGES "${given_PACKAGES}" LOAM_LIBRARIES "${given_LIBRARIES}")
    set_property(DIRECTORY APPEND PROPERTY LOAM_PUBLISHED ${target})
    if(LOAM_SHARED)
        loam_add_shared(${target} ${language} ${given_LINK})
        set_target_properties(${target}_shared PROPERTIES EXPORT_NAME ${name})
        add_library(loam::${name} ALIAS ${target}_shared)
    else()
        add_library(loam::${name} ALIAS ${target})
    endif()
endfunction()
