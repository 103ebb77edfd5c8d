# A project that uses Loam. The tests copy it out of the checkout, and build it in each way that a user can.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

if(REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(loam GIT_REPOSITORY ${REPOSITORY} GIT_TAG release)
    FetchContent_MakeAvailable(loam)
else()
    find_package(loam ${WANTED} REQUIRED COMPONENTS ${COMPONENTS})
endif()

foreach(library loam ${COMPONENTS})
    if(NOT library STREQUAL "static")
        add_executable(with_${library} with_${library}.c)
        target_link_libraries(with_${library} PRIVATE loam::${library})
    endif()
endforeach()
