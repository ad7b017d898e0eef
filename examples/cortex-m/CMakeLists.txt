# The example for a Cortex-M4, three times. docs/bare-metal.md has the commands.
cmake_minimum_required(VERSION 3.13)
project(convolution C)
add_subdirectory(../.. paramlog)

function(add_firmware name logging)
  add_executable(${name} main.c board.c)
  target_link_libraries(${name} PRIVATE paramlog::${logging})
  target_link_options(${name} PRIVATE -nostartfiles "-T${PROJECT_SOURCE_DIR}/board.ld")
endfunction()

add_firmware(off.elf off)
add_firmware(arguments.elf on)
add_firmware(values.elf on)
target_compile_definitions(values.elf PRIVATE LOG_VALUES)
