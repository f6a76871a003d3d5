file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(rdmascope_importers STATIC ${sources})
target_link_libraries(rdmascope_importers
    PUBLIC rdmascope_events
    PRIVATE PkgConfig::traceevent PkgConfig::zstd PkgConfig::archive ZLIB::ZLIB nlohmann_json::nlohmann_json)
target_precompile_headers(rdmascope_importers PRIVATE ${RDMASCOPE_STANDARD_HEADERS})
