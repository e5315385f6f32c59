cmake_minimum_required(VERSION 3.25)
project(laurentia_examples LANGUAGES CXX CUDA)

find_package(laurentia REQUIRED)
enable_testing()

file(GLOB sources *.cpp *.cu)
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE laurentia::laurentia)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
