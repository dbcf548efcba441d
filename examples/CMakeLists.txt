# A project of its own: cmake -S examples -B example-build -DCMAKE_PREFIX_PATH=<where feynjit is installed>
cmake_minimum_required(VERSION 3.16)
project(feynjit_examples LANGUAGES C CXX Fortran)

find_package(feynjit REQUIRED)

add_executable(example_c c/main.c)
target_link_libraries(example_c PRIVATE feynjit::feynjit)

add_executable(example_cpp cpp/main.cpp)
target_link_libraries(example_cpp PRIVATE feynjit::feynjit)
target_compile_features(example_cpp PRIVATE cxx_std_17)

add_executable(example_fortran fortran/main.f90)
target_link_libraries(example_fortran PRIVATE feynjit::fortran)
