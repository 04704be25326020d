# A host outside the checkout. It takes gait from GAIT_GIT if that is given, else as installed.
cmake_minimum_required(VERSION 3.21)
project(host C)

if(GAIT_GIT)
  include(FetchContent)
  FetchContent_Declare(gait GIT_REPOSITORY ${GAIT_GIT} GIT_TAG ${GAIT_TAG})
  FetchContent_MakeAvailable(gait)
else()
  find_package(gait 0.1 REQUIRED)
  add_executable(walk-static walk.c)
  target_link_libraries(walk-static gait::io)
  add_executable(walk-shared walk.c)
  target_link_libraries(walk-shared gait::io-shared)
endif()

add_executable(own-poses own_poses.c)
target_link_libraries(own-poses gait::gait m)
