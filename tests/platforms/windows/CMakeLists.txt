# A user's project, which finds the installed library, or with FROM_SOURCE builds its own.
cmake_minimum_required(VERSION 3.13)
project(same_lines C)
if(FROM_SOURCE)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}") # the DLL, beside the program
  add_subdirectory(../../.. paramlog)
else()
  find_package(paramlog REQUIRED)
endif()
add_executable(same_lines ../same_lines.c)
target_link_libraries(same_lines PRIVATE paramlog::on)
