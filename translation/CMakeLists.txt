# The part that needs no LLVM. It is built without LLVM's include folder, which
# is what keeps it so.
add_library(FerryPlan STATIC)
ferry_add_folders(FerryPlan support plan)

add_library(FerryTranslation OBJECT translation.c)
ferry_add_folders(FerryTranslation ir flang read prepare emit analysis check explain optimize derive
  memref lower offload)
target_link_libraries(FerryTranslation PUBLIC FerryPlan FerryEmbedded FerryMLIR)
