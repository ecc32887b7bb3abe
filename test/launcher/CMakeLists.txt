# What wrong-compiler.test links with the entry points that it compiles itself.
set(objects $<TARGET_OBJECTS:FerryTranslation> $<TARGET_OBJECTS:FerryDialect>
  "$<FILTER:$<TARGET_OBJECTS:FerryEntryPoints>,EXCLUDE,/registration\\.cpp>")
set(libraries $<TARGET_FILE:FerryPlan> $<TARGET_FILE:FerryProtocol> $<TARGET_FILE:FerryEmbedded>
  $<TARGET_PROPERTY:FerryMLIR,INTERFACE_LINK_LIBRARIES>)
file(GENERATE OUTPUT rest-of-plugin.rsp CONTENT "\"$<JOIN:${objects};${libraries},\"\n\">\"\n")
