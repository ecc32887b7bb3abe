add_library(FerryDialect OBJECT)
ferry_add_folders(FerryDialect .)
target_link_libraries(FerryDialect PUBLIC FerryMLIR)
