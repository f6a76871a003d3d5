file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(rdmascope_window STATIC ${sources})
target_link_libraries(rdmascope_window PUBLIC rdmascope_views rdmascope_commands rdmascope_live)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB examples CONFIGURE_DEPENDS ${resources}/examples/*.dat ${resources}/examples/*.txt)
qt_add_resources(rdmascope_window examples PREFIX / BASE ${resources} FILES ${examples})

# Loading Qt's libraries takes half the time that a command such as decode may take to start.
add_executable(rdmascope-window main.cpp)
target_link_libraries(rdmascope-window PRIVATE rdmascope_window)
add_dependencies(rdmascope-window rdmascope)
target_compile_definitions(rdmascope PRIVATE RDMASCOPE_WINDOW)
install(TARGETS rdmascope-window)
