# For add_subdirectory and FetchContent, which get the targets of the installed package:
#   paramlog::on        logging on; builds and links libparamlog
#   paramlog::off       logging off; headers only
#   paramlog::paramlog  one of the two, as PARAMLOG_ENABLE_LOGGING says
#
# The library is compiled only if something links paramlog::on. It takes the project's flags for the
# processor, optimisation and sanitizers, but keeps its own C standard, shows no warnings, and turns
# -ffast-math off. paramlog_VERSION is set, as by find_package. A project may first set these:
#   BUILD_SHARED_LIBS         makes the library a shared one, which `cmake --install` then installs
#   paramlog_USE_STATIC_LIBS  ON or OFF, overrides that for paramlog alone
#   PARAMLOG_BACKEND          posix or none, in place of the system's own back end. The system name
#                             Generic means none, which is always static
#
# The project's own build is Autotools, whose files this one reads. See docs/install.md.
cmake_minimum_required(VERSION 3.13...3.31)

if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  message(FATAL_ERROR "This file is for add_subdirectory and FetchContent. "
    "To build and install paramlog by itself, use ./configure: see docs/install.md.")
endif()

# Several parts of one build may each bring paramlog. They share the first.
if(TARGET paramlog::paramlog)
  return()
endif()

# No VERSION here: it would become that of a parent project which has none.
project(paramlog LANGUAGES C)
include(cmake/read_autotools.cmake)
paramlog_read(version configure.ac "AC_INIT\\(.paramlog., .([0-9.]+)")
set(paramlog_VERSION "${version}" CACHE INTERNAL "")

option(PARAMLOG_ENABLE_LOGGING "Make paramlog::paramlog the same as paramlog::on" OFF)

# The targets are imported ones, so a library that links one can be exported, and CMake treats the
# headers as a system's. Both are as with the installed package.
foreach(name on off paramlog)
  add_library(paramlog::${name} INTERFACE IMPORTED GLOBAL)
endforeach()
set_target_properties(paramlog::on paramlog::off PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}/include")
target_compile_definitions(paramlog::on INTERFACE PARAMLOG_ENABLED=1)
if(PARAMLOG_ENABLE_LOGGING)
  target_link_libraries(paramlog::paramlog INTERFACE paramlog::on)
else()
  target_link_libraries(paramlog::paramlog INTERFACE paramlog::off)
endif()

# With any other compiler, code that links paramlog::on gets one error from <paramlog.h>.
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang|IntelLLVM" AND NOT MSVC)
  include(cmake/library.cmake)
  target_link_libraries(paramlog::on INTERFACE libparamlog)
endif()
