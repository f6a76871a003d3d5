# Each NAME.cpp here defines LLVMFuzzerTestOneInput and becomes the program fuzz_NAME.
file(GLOB targets CONFIGURE_DEPENDS *.cpp)
foreach(source ${targets})
    cmake_path(GET source STEM name)
    add_executable(fuzz_${name} ${source})
    target_link_libraries(fuzz_${name} PRIVATE rdmascope_model rdmascope_importers)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
