cmake_minimum_required(VERSION 3.14)
project(app C)

# A project's own settings, none of which suit the library.
set(CMAKE_C_STANDARD 99)
add_compile_options(-Werror -Wswitch-default -Wfloat-equal)
include_directories(decoys)
file(WRITE "${CMAKE_CURRENT_SOURCE_DIR}/decoys/os/os.h" "#error this is the project's own\n")

include(FetchContent)
FetchContent_Declare(paramlog GIT_REPOSITORY "${URL}" GIT_TAG release)
FetchContent_MakeAvailable(paramlog)
add_subdirectory("${paramlog_SOURCE_DIR}" again) # as a second dependency of the project might
message(STATUS "paramlog ${paramlog_VERSION}, app '${CMAKE_PROJECT_VERSION}'")

foreach(target paramlog on off)
  add_executable(app-${target} app.c)
  target_link_libraries(app-${target} PRIVATE paramlog::${target})
endforeach()

add_library(exported STATIC app.c)
target_link_libraries(exported PRIVATE paramlog::on)
install(TARGETS app-on exported EXPORT app)
install(EXPORT app DESTINATION share)
