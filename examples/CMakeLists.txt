# loam_example(NAME WORDS [LIBRARY...]) builds NAME.c, and tests that it runs and prints those words.
function(loam_example name words)
    add_executable(example_${name} ${name}.c)
    loam_configure(example_${name})
    set_target_properties(example_${name} PROPERTIES
        OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(example_${name} PRIVATE loam ${ARGN})
    add_test(NAME examples/${name} COMMAND example_${name})
    set_tests_properties(examples/${name} PROPERTIES
        PASS_REGULAR_EXPRESSION "${words}" FAIL_REGULAR_EXPRESSION "Sanitizer;runtime error;Failed: ")
endfunction()

loam_example(first "is -?[0-9]+\\.[0-9]+ m high")
loam_example(open_world "is a walk of")
loam_example(island "the beach is")
loam_example(racing_loop "A lap takes")
loam_example(server "All agree on")
loam_example(streaming "save game holds 4 chunks")
loam_example(volume "far wall is 57 m away")
if(LOAM_BULLET)
    loam_example(bodies "12 of 12 balls lie in the crater" loam_bullet)
endif()

pkg_check_modules(WINDOW IMPORTED_TARGET sdl2 glesv2)
if(LOAM_RENDER AND WINDOW_FOUND)
    add_executable(example_window window.c)
    loam_configure(example_window)
    set_target_properties(example_window PROPERTIES
        OUTPUT_NAME window RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(example_window PRIVATE loam_render PkgConfig::WINDOW)
    add_test(NAME examples/window COMMAND xvfb-run -a -s "-screen 0 800x450x24" $<TARGET_FILE:example_window> 1)
    # The graphics driver keeps memory until the process ends.
    set_tests_properties(examples/window PROPERTIES
        PASS_REGULAR_EXPRESSION "Drew 1 frames" ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
endif()
