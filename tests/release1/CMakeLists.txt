# The examples of release 1.0.0, which every later release must compile and run. They are never edited.
include(${PROJECT_SOURCE_DIR}/cmake/examples.cmake)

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
loam_window_example()
