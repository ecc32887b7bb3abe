# Code that is linked into users' programs. It is never built with sanitizers,
# whose runtime those programs lack.
set_directory_properties(PROPERTIES LINK_OPTIONS "" COMPILE_OPTIONS
  "-Wall;-Wextra;-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")

add_custom_target(FerryRuntime ALL)
add_subdirectory(device)
add_subdirectory(simulator)
add_subdirectory(host)
add_subdirectory(embedded)
add_subdirectory(observe)
add_subdirectory(profile)
add_subdirectory(sanitizer)
