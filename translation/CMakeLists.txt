# The part that needs no LLVM. It is built without LLVM's include folder, which
# is what keeps it so.
add_library(FerryPlan STATIC)
ferry_add_folders(FerryPlan support plan)

add_library(FerryTranslation OBJECT translation.c)
ferry_add_folders(FerryTranslation ir flang read emit analysis check explain optimize derive)
target_link_libraries(FerryTranslation PUBLIC FerryPlan FerryMLIR)
