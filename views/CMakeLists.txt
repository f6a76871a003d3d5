file(GLOB_RECURSE headers CONFIGURE_DEPENDS *.h)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *.cpp)

# Qt's templates cost each file seconds even when precompiled, so each folder is compiled as one unit.
# CMake's own unity files hold absolute paths, which would keep ccache from sharing them between checkouts.
foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} unit)
    list(APPEND units ${unit})
    string(APPEND ${unit}_text "#include \"${source}\"\n")
endforeach()
list(REMOVE_DUPLICATES units)
foreach(unit ${units})
    file(CONFIGURE OUTPUT ${unit}.cpp CONTENT "${${unit}_text}")
endforeach()
list(TRANSFORM units REPLACE "(.+)" "${CMAKE_CURRENT_BINARY_DIR}/\\1.cpp")

add_library(rdmascope_views STATIC ${units} ${headers})
target_link_libraries(rdmascope_views
    PUBLIC rdmascope_model Qt6::Widgets
    PRIVATE Qt6::DBus Qt6::Svg QCustomPlotQt6::QCustomPlotQt6)
target_compile_definitions(rdmascope_views PRIVATE QCUSTOMPLOT_USE_LIBRARY PUBLIC RDMASCOPE_VERSION="${PROJECT_VERSION}")
# The moc of Qt 6.4 cannot parse libstdc++'s <concepts>, so it is told that it has already read it.
set_target_properties(rdmascope_views PROPERTIES
    AUTOMOC ON AUTOMOC_MOC_OPTIONS -D_GLIBCXX_CONCEPTS AUTOGEN_ORIGIN_DEPENDS OFF)
target_precompile_headers(rdmascope_views PRIVATE ${RDMASCOPE_STANDARD_HEADERS} ${RDMASCOPE_QT_HEADERS})

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB files CONFIGURE_DEPENDS ${resources}/icons/*.svg ${resources}/window.qss)
qt_add_resources(rdmascope_views appearance PREFIX / BASE ${resources} FILES ${files})
