regbench_library(render LINK support services)
add_dependencies(render web-bundle)
