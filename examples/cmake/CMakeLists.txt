# cmake -S . -B build && cmake --build build --target advise
cmake_minimum_required(VERSION 3.18)
project(relax C)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(GRID_SIDE 4096 CACHE STRING "Points along each side of the grid")

add_library(relax src/relax.c)
target_include_directories(relax PUBLIC include)
target_compile_definitions(relax PUBLIC SIDE=${GRID_SIDE})

# loopcast takes each file's macros and include folders from compile_commands.json.
find_program(LOOPCAST loopcast REQUIRED)
add_custom_target(advise
  COMMAND ${LOOPCAST} advise ${PROJECT_SOURCE_DIR}/src -p ${CMAKE_BINARY_DIR} --device xeon-16 --format gcc --strict
  VERBATIM)
