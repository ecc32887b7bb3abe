cmake_minimum_required(VERSION 3.25)
project(Embed C)

find_package(Ferry 0.1 REQUIRED)
message(STATUS "The plugin is ${Ferry_PLUGIN}")

add_executable(embed embed.c)
target_link_libraries(embed PRIVATE Ferry::Ferry)
