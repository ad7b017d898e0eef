# A user's project, which finds the installed library.
cmake_minimum_required(VERSION 3.13)
project(same_lines C)
find_package(paramlog REQUIRED)
add_executable(same_lines ../same_lines.c)
target_link_libraries(same_lines PRIVATE paramlog::on)
