add_compile_definitions(RDMASCOPE_VERSION="${PROJECT_VERSION}")

file(GLOB import_sources CONFIGURE_DEPENDS import/*.cpp)
join_folders(import_sources)
add_library(rdmascope_import STATIC ${import_sources})
target_link_libraries(rdmascope_import PUBLIC rdmascope_model rdmascope_importers PRIVATE PkgConfig::xxhash)
target_precompile_headers(rdmascope_import PRIVATE ${RDMASCOPE_STANDARD_HEADERS})

file(GLOB command_sources CONFIGURE_DEPENDS commands/*.cpp)
join_folders(command_sources)
add_library(rdmascope_commands STATIC ${command_sources})
target_link_libraries(rdmascope_commands PUBLIC rdmascope_import PRIVATE CLI11::CLI11)
target_precompile_headers(rdmascope_commands PRIVATE ${RDMASCOPE_STANDARD_HEADERS})

add_executable(rdmascope main.cpp)
target_link_libraries(rdmascope PRIVATE rdmascope_commands rdmascope_recording)
add_dependencies(rdmascope rdmascope-record-helper)
install(TARGETS rdmascope)
