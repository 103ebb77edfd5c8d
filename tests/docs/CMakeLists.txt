# The manual against the product.
find_program(PYTHON python3 REQUIRED)

add_test(NAME docs/manual COMMAND ${PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/manual_test.py ${CMAKE_C_COMPILER})

if(LOAM_FORMATS)
    add_executable(docs_witness witness.c)
    loam_configure(docs_witness)
    set_target_properties(docs_witness PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(docs_witness PRIVATE loam)
    add_test(NAME docs/format COMMAND ${PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/format_test.py
        $<TARGET_FILE:loam_cli> $<TARGET_FILE:docs_witness>)
endif()
