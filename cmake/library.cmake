# The target libparamlog, which is built only if something links paramlog::on.

set(PARAMLOG_BACKEND auto CACHE STRING "paramlog's back end: auto, posix or none")
if(NOT PARAMLOG_BACKEND MATCHES "^(auto|posix|none)$")
  message(FATAL_ERROR "PARAMLOG_BACKEND takes auto, posix or none, not ${PARAMLOG_BACKEND}")
endif()

# Sets `backend`. With `auto` the compiler's macros decide, as in every other build.
function(paramlog_choose_backend)
  set(backend ${PARAMLOG_BACKEND})
  if(backend MATCHES auto AND CMAKE_SYSTEM_NAME MATCHES "^Generic")
    set(backend none)
  elseif(backend MATCHES auto)
    include(CheckCSourceCompiles)
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY) # bare metal links nothing unaided
    set(CMAKE_REQUIRED_INCLUDES "${PROJECT_SOURCE_DIR}/src")
    set(CMAKE_REQUIRED_FLAGS -w)
    set(CMAKE_REQUIRED_QUIET ON)
    check_c_source_compiles("#include <os/choice.h>\nchar bare[PLG_OS_NONE ? 1 : -1];"
      paramlog_on_bare_metal)
    if(paramlog_on_bare_metal)
      set(backend none)
    endif()
  endif()
  set(backend ${backend} PARENT_SCOPE)
endfunction()
paramlog_choose_backend()

paramlog_read_variable(sources src/local.am libinternal_la_SOURCES)
if(backend MATCHES none)
  paramlog_read_variable(hosted_only src/local.am HOSTED_ONLY)
  list(JOIN hosted_only "|" starts)
  list(FILTER sources EXCLUDE REGEX "^(${starts})")
endif()

if(NOT DEFINED paramlog_USE_STATIC_LIBS AND NOT BUILD_SHARED_LIBS)
  set(paramlog_USE_STATIC_LIBS ON)
endif()
if(paramlog_USE_STATIC_LIBS OR backend MATCHES none)
  set(is_shared FALSE)
  add_library(libparamlog STATIC EXCLUDE_FROM_ALL ${sources})
else()
  set(is_shared TRUE)
  add_library(libparamlog SHARED EXCLUDE_FROM_ALL ${sources})
endif()
set_target_properties(libparamlog PROPERTIES OUTPUT_NAME paramlog C_STANDARD 11
  C_VISIBILITY_PRESET hidden UNITY_BUILD OFF)

paramlog_read_variable(definitions Makefile.am OWN_CPPFLAGS)
list(FILTER definitions INCLUDE REGEX "^-D")
target_compile_definitions(libparamlog PRIVATE ${definitions} PARAMLOG_NO_SITES_)
if(NOT backend MATCHES auto)
  string(TOUPPER "PARAMLOG_BACKEND_${backend}" choice)
  target_compile_definitions(libparamlog PRIVATE ${choice})
endif()

# The parent's settings reach this directory, and most should: the processor, optimisation,
# sanitizers. Its headers, dialect, warnings and liberties with numbers are for its own code.
target_include_directories(libparamlog BEFORE PRIVATE include src)
target_compile_options(libparamlog PRIVATE
  -std=c11 -w -fno-fast-math -U_POSIX_C_SOURCE -U_XOPEN_SOURCE)
set_target_properties(libparamlog PROPERTIES COMPILE_WARNING_AS_ERROR OFF C_CLANG_TIDY "")

if(backend MATCHES none)
  target_compile_options(libparamlog PRIVATE -ffunction-sections -fdata-sections)
  # On Linux, sites would otherwise take the inline path, which this back end lacks.
  target_compile_definitions(paramlog::on INTERFACE PARAMLOG_BACKEND_NONE)
  return()
endif()

set_target_properties(libparamlog PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(libparamlog PRIVATE -pthread)
target_link_libraries(libparamlog PRIVATE -pthread)
if(WIN32)
  paramlog_read(system_libraries m4/backend.m4 "windows., .BACKEND_LIBS='([^']*)")
  target_link_libraries(libparamlog PRIVATE ${system_libraries})
endif()

# As m4/backend.m4 links it, which gives the reasons.
if(is_shared)
  if(NOT APPLE)
    target_link_options(libparamlog PRIVATE
      "LINKER:--version-script=${PROJECT_SOURCE_DIR}/src/libparamlog.map")
  endif()
  if(NOT APPLE AND NOT WIN32)
    target_link_options(libparamlog PRIVATE LINKER:-z,nodelete)
  endif()
  paramlog_read(current src/local.am "-version-info ([0-9]+):")
  paramlog_read(age src/local.am "-version-info [0-9]+:[0-9]+:([0-9]+)")
  math(EXPR oldest_interface "${current} - ${age}")
  set_target_properties(libparamlog PROPERTIES SOVERSION ${oldest_interface})

  # The parent's installed programs need it, if it was built.
  include(GNUInstallDirs)
  install(TARGETS libparamlog
    LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}" OPTIONAL NAMELINK_SKIP
    RUNTIME DESTINATION "${CMAKE_INSTALL_BINDIR}" OPTIONAL
    ARCHIVE DESTINATION "${CMAKE_INSTALL_LIBDIR}" OPTIONAL)
endif()
