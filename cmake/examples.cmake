# Building examples and running them as tests, which are named after the folder that includes this.
get_filename_component(example_area ${CMAKE_CURRENT_SOURCE_DIR} NAME)

function(loam_add_example name)
    add_executable(${example_area}_${name} ${name}.c)
    loam_configure(${example_area}_${name})
    set_target_properties(${example_area}_${name} PROPERTIES
        OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(${example_area}_${name} PRIVATE loam ${ARGN})
endfunction()

# loam_example(NAME WORDS [LIBRARY...]) builds NAME.c, and tests that it runs and prints those words.
function(loam_example name words)
    loam_add_example(${name} ${ARGN})
    add_test(NAME ${example_area}/${name} COMMAND ${example_area}_${name})
    set_tests_properties(${example_area}/${name} PROPERTIES
        PASS_REGULAR_EXPRESSION "${words}" FAIL_REGULAR_EXPRESSION "Sanitizer;runtime error;Failed: ")
endfunction()

# The same for window.c, which needs the renderer, SDL and a display.
function(loam_window_example)
    if(LOAM_NO_SKIPS)
        set(need REQUIRED)
    endif()
    if(LOAM_RENDER)
        pkg_check_modules(WINDOW ${need} IMPORTED_TARGET sdl2 glesv2)
    endif()
    if(LOAM_RENDER AND WINDOW_FOUND)
        loam_add_example(window loam_render PkgConfig::WINDOW)
        add_test(NAME ${example_area}/window
            COMMAND xvfb-run -a -s "-screen 0 800x450x24" $<TARGET_FILE:${example_area}_window> 1)
        # The graphics driver keeps memory until the process ends.
        set_tests_properties(${example_area}/window PROPERTIES
            PASS_REGULAR_EXPRESSION "Drew 1 frames" ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
        loam_tests_draw(${example_area}/window)
    endif()
endfunction()
