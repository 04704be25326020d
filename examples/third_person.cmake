set(libraries gait-io)
set(arguments ${PROJECT_BINARY_DIR}/hero_moves.glb ${CMAKE_CURRENT_LIST_DIR}/third_person.json 10 --fast)
