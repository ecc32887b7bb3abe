# What wrong-compiler.test links with the entry points that it compiles itself.
set(objects "$<FILTER:$<TARGET_OBJECTS:FerryCore>,EXCLUDE,/plugin/registration\\.cpp>")
set(libraries "$<TARGET_FILE:FerryPlan>;$<TARGET_PROPERTY:FerryMLIR,INTERFACE_LINK_LIBRARIES>")
file(GENERATE OUTPUT rest-of-plugin.rsp CONTENT "\"$<JOIN:${objects};${libraries},\"\n\">\"\n")
