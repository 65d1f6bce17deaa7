cmake_minimum_required(VERSION 3.25)
project(ShallowWater CXX)

add_executable(shallow_water shallow_water.cpp)
target_compile_features(shallow_water PRIVATE cxx_std_17)
