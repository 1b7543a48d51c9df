add_library(heddle_base STATIC caller.c cgroup.c error.c events.c forks.c limits.c location.c log.c names.c range_tree.c
  settings.c text.c threads.c words.c)
target_compile_definitions(heddle_base PUBLIC RUNTIME_LIBRARY="libheddle-runtime.so.${HEDDLE_ABI_VERSION}")
target_link_libraries(heddle_base PUBLIC Threads::Threads PkgConfig::XXHASH)

# Each library has its own copy of the rest, but only the public one may have this.
add_library(heddle_status OBJECT status.c)
target_link_libraries(heddle_status PUBLIC heddle_base)
