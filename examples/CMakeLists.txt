cmake_minimum_required(VERSION 4.4)
project(laurentia_examples LANGUAGES CXX CUDA)

find_package(laurentia REQUIRED)
enable_testing()

file(GLOB sources *.cpp *.cu)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE laurentia::laurentia)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
