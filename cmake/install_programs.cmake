# The programs, which hold Loam's static libraries and find each other in one folder; the man page; and completion.
set(programs "")
foreach(program loam_cli loam-render loam-edit loam-mpi)
    if(TARGET ${program})
        list(APPEND programs ${program})
        install(TARGETS ${program})
    endif()
endforeach()
if(NOT TARGET loam_cli)
    return()
endif()

set(scripts ${PROJECT_SOURCE_DIR}/apps/cli/completion)
set(share ${CMAKE_INSTALL_DATAROOTDIR})
install(FILES ${scripts}/loam.bash DESTINATION ${share}/bash-completion/completions RENAME loam)
install(FILES ${scripts}/loam.zsh DESTINATION ${share}/zsh/site-functions RENAME _loam)
install(FILES ${scripts}/loam.fish DESTINATION ${share}/fish/vendor_completions.d)

# The page is made by running the programs.
if(CMAKE_CROSSCOMPILING)
    return()
endif()
set(script ${PROJECT_SOURCE_DIR}/cmake/manual.cmake)
set(template ${PROJECT_SOURCE_DIR}/apps/cli/loam.1.in)
add_custom_command(OUTPUT ${staged}/loam.1
    COMMAND ${CMAKE_COMMAND} -DLOAM=$<TARGET_FILE:loam_cli> -DTEMPLATE=${template} -DOUTPUT=${staged}/loam.1 -P ${script}
    DEPENDS ${programs} ${script} ${template} COMMENT "Writing the man page" VERBATIM)
add_custom_target(loam_manual ALL DEPENDS ${staged}/loam.1)
install(FILES ${staged}/loam.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

file(CONFIGURE OUTPUT ${staged}/sibling.1 CONTENT ".so man1/loam.1\n")
list(REMOVE_ITEM programs loam_cli)
foreach(program ${programs})
    install(FILES ${staged}/sibling.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 RENAME ${program}.1)
endforeach()
