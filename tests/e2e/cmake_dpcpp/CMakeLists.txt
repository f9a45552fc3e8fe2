cmake_minimum_required(VERSION 3.21)
project(libraries CXX)
include(SyclLower)

add_compile_options(-fsycl)
add_link_options(-fsycl)
include_directories(../../conformance)

add_library(helper STATIC helper.cpp)
add_library(plugin SHARED plugin.cpp)
add_executable(app app.cpp)
target_link_libraries(app helper plugin)
sycl_lower_targets(helper plugin app)
