# Writes the man page from the help that the programs print.
# Usage: cmake -DLOAM=PROGRAM -DTEMPLATE=loam.1.in -DOUTPUT=loam.1 -P manual.cmake
cmake_minimum_required(VERSION 3.21)

# What `loam ARGN` prints, escaped for roff. Empty where it fails, as it does for a sibling that was not built.
function(printed_by result)
    execute_process(COMMAND ${LOAM} ${ARGN} OUTPUT_VARIABLE text ERROR_QUIET)
    string(REPLACE "\\" "\\e" text "${text}")
    string(REPLACE "-" "\\-" text "${text}")
    string(REPLACE "'" "\\(aq" text "${text}")
    string(REGEX REPLACE "(\n *)\\." "\\1\\\\&." text "${text}")
    set(${result} "${text}" PARENT_SCOPE)
endfunction()

# Help has headings that end in a colon, and indented entries whose meaning follows after two spaces or a line break.
function(as_roff result text)
    string(REGEX REPLACE "\n  (loam [^\n]+)" "\n.EX\n\\1\n.EE" text "${text}")
    string(REGEX REPLACE "\n  ([^ \n]+( [^ \n]+)*)(  +|\n   +)" "\n.TP\n\\\\fB\\1\\\\fR\n" text "${text}")
    string(REGEX REPLACE "\n +" "\n" text "${text}")
    string(REGEX REPLACE "\n\n([^\n]+:)\n" "\n.PP\n\\\\fI\\1\\\\fR\n" text "${text}")
    string(REGEX REPLACE "\n\n+" "\n.PP\n" text "${text}")
    string(REGEX REPLACE "^Usage: ([^\n]+)" "\\\\fB\\1\\\\fR" text "${text}")
    string(STRIP "${text}" text)
    set(${result} "${text}" PARENT_SCOPE)
endfunction()

# Adds the help of `loam ARGN` to `commands`, less the flags that all of them share, which go to `common`.
function(add_command)
    printed_by(help ${ARGN} --help)
    if(help MATCHES "\nFor every command:((\n  [^\n]+)+)\n")
        set(shared "${CMAKE_MATCH_1}")
        string(REPLACE "${CMAKE_MATCH_0}" "" help "${help}")
        as_roff(shared "${shared}")
        as_roff(help "${help}")
        string(JOIN " " title ${ARGN})
        string(REPLACE "-" "\\-" title "${title}")
        set(commands "${commands}.SS ${title}\n${help}\n" PARENT_SCOPE)
        set(common "${shared}" PARENT_SCOPE)
    endif()
endfunction()

execute_process(COMMAND ${LOAM} --version OUTPUT_VARIABLE version OUTPUT_STRIP_TRAILING_WHITESPACE
    COMMAND_ERROR_IS_FATAL ANY)
printed_by(usage --help)
string(REGEX MATCH "(\n  [^\n]+)+" overview "${usage}")
string(REGEX MATCHALL "\n  [a-z]+" names "${overview}")
as_roff(overview "${overview}")

set(commands "")
foreach(name ${names})
    string(STRIP ${name} name)
    add_command(${name})
    if(name STREQUAL "generate")
        add_command(generate --kind voxel)
    endif()
endforeach()
string(STRIP "${commands}" commands)

printed_by(tools tools)
string(REGEX REPLACE "\n\n([a-z]+): " "\n.SS \\1\n" tools "\n\n${tools}")
as_roff(tools "${tools}")

configure_file(${TEMPLATE} ${OUTPUT} @ONLY)
file(TOUCH ${OUTPUT})
