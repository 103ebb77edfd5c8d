# Run by cpack on the staged files, for what Debian keeps otherwise than `cmake --install` does.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
if(EXISTS ${share}/zsh/site-functions)
    file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
endif()
file(GLOB pages ${share}/man/man1/*.1)
if(pages)
    execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)
endif()
