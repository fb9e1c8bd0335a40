# A project of its own, which needs an installed libcamrail.
cmake_minimum_required(VERSION 3.16)
project(camrail_c_examples C)
find_package(camrail REQUIRED COMPONENTS c)

add_executable(play_cutscene play_cutscene.c)
target_link_libraries(play_cutscene camrail::c_static)

add_executable(follow follow.c)
target_link_libraries(follow camrail::c)
