cmake_minimum_required(VERSION 3.22)
project(Outside LANGUAGES CXX)

find_package(Yoke REQUIRED)
add_executable(example example.cpp)
target_link_libraries(example PRIVATE Yoke::yoke)
