add_library(rdmascope_replay STATIC replay/replay_tracer.cpp)
target_link_libraries(rdmascope_replay PUBLIC rdmascope_importers rdmascope_recording)
target_compile_definitions(rdmascope_replay INTERFACE RDMASCOPE_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

add_executable(replay_helper replay/main.cpp)
target_link_libraries(replay_helper PRIVATE rdmascope_replay)

add_executable(record_tests capture_test.cpp kernel_tracer_test.cpp)
target_link_libraries(record_tests PRIVATE rdmascope_replay GTest::gmock GTest::gtest_main)
add_dependencies(record_tests replay_helper)
add_test(NAME record COMMAND record_tests)
