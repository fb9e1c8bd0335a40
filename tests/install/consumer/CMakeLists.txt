# An outside project. It fetches camrail from CAMRAIL_URL if that is set, and otherwise finds an installed one.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(CAMRAIL_URL)
  include(FetchContent)
  FetchContent_Declare(camrail GIT_REPOSITORY ${CAMRAIL_URL} GIT_TAG main)
  FetchContent_MakeAvailable(camrail)
else()
  find_package(camrail 0.1 REQUIRED ${FIND_ARGUMENTS})
endif()

add_executable(use_rail use_rail.cpp)
target_link_libraries(use_rail PRIVATE camrail::rail)

add_executable(use_playback use_playback.cpp)
target_link_libraries(use_playback PRIVATE camrail::playback)

if(TARGET camrail::client)
  add_executable(use_client use_client.cpp)
  target_link_libraries(use_client PRIVATE camrail::client)
endif()
