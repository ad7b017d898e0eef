cmake_minimum_required(VERSION 3.13)
project(app C)

find_package(paramlog 0.1 REQUIRED)
foreach(target paramlog on off)
  add_executable(app-${target} app.c)
  target_link_libraries(app-${target} PRIVATE paramlog::${target})
endforeach()
