# Reads what the Autotools build states, so that it is stated once.

# paramlog_read(RESULT FILE PATTERN): the words that the pattern's first group matches, as a list.
# A continued line counts as one.
function(paramlog_read result file pattern)
  set(path "${PROJECT_SOURCE_DIR}/${file}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  file(READ "${path}" text)
  string(REGEX REPLACE "\\\\\r?\n" " " text "${text}")
  if(NOT "\n${text}" MATCHES "${pattern}")
    message(FATAL_ERROR "paramlog: ${file} has nothing like ${pattern}")
  endif()
  string(REGEX MATCHALL "[^ \t\r]+" words "${CMAKE_MATCH_1}")
  set(${result} "${words}" PARENT_SCOPE)
endfunction()

# paramlog_read_variable(RESULT FILE NAME): what the file assigns or appends to a variable of make.
function(paramlog_read_variable result file name)
  paramlog_read(words ${file} "\n${name} \\+?=([^\n]*)")
  set(${result} "${words}" PARENT_SCOPE)
endfunction()
